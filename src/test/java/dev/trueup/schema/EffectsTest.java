package dev.trueup.schema;

import dev.trueup.spec.ContainerdSpec;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fields whose effect is read from what trueup would do, or from the model, rather than from a lab's cluster. */
class EffectsTest {
    static Stream<Effect> outsideTheCluster() {
        return Stream.of(
                        ofTheFormat(), ofSsh("ssh: {%s}"), ofSsh("hosts: {w1: {ssh: {%s}}}"), ofTheRun(), ofAnInstall())
                .flatMap(Function.identity());
    }

    /** The lab's etcd is a release that has no feature gates. */
    static Stream<Effect> beyondTheLab() {
        return Stream.of(Effect.of(
                Readers::runningEtcd,
                "etcd: {featureGates: {StopGRPCServiceOnDefrag: %s}}",
                "--feature-gates=StopGRPCServiceOnDefrag=%s",
                true,
                false,
                "--data-dir"));
    }

    @ParameterizedTest
    @MethodSource({"outsideTheCluster", "beyondTheLab"})
    void aFieldIsSetChangedAndRemoved(Effect effect) {
        effect.verify();
    }

    /** Each has one valid value, so the change is to an invalid one. */
    private static Stream<Effect> ofTheFormat() {
        return Stream.of(
                new Effect(
                        () -> Readers::validity,
                        "apiVersion: trueup/v1",
                        "apiVersion: trueup/v2",
                        List.of("accepted", "rejected", "accepted")),
                new Effect(
                        () -> Readers::validity,
                        "kind: Cluster",
                        "kind: Pod",
                        List.of("accepted", "rejected", "accepted")));
    }

    private static Stream<Effect> ofSsh(String place) {
        String bastion = place.formatted("bastion: [{address: gate.test, %s}]");
        return Stream.of(
                        ofALogin(place, "w1"),
                        ofALogin(bastion, "bastion"),
                        Stream.of(
                                ssh(place.formatted("becomePassword: %s"), "sudo gets %s", "first", "second"),
                                ssh(place.formatted("config: /%s"), "w1: -F /%s", "first", "second"),
                                ssh(
                                        place.formatted("bastion: [{address: %s}]"),
                                        "bastion: %s",
                                        "first.test",
                                        "second.test")))
                .flatMap(Function.identity());
    }

    private static Stream<Effect> ofALogin(String place, String hop) {
        return Stream.of(
                ssh(place.formatted("user: %s"), hop + ": -l %s", "first", "second"),
                ssh(place.formatted("port: %s"), hop + ": -p %s", 2201, 2202),
                ssh(place.formatted("key: /%s"), hop + ": -oIdentityFile=\"/%s\"", "first", "second"),
                ssh(
                        place.formatted("key: /key, certificate: /%s"),
                        hop + ": -oCertificateFile=\"/%s\"",
                        "first",
                        "second"),
                ssh(place.formatted("agent: /%s"), hop + ": -oIdentityAgent=\"/%s\"", "first", "second"),
                ssh(place.formatted("knownHosts: /%s"), hop + ": -oUserKnownHostsFile=\"/%s\"", "first", "second"),
                ssh(place.formatted("password: %s"), hop + ": a prompt gets %s", "first", "second"));
    }

    private static Effect ssh(String yaml, String sign, Object first, Object second) {
        return Effect.of(() -> Readers::ssh, yaml, sign, first, second, "w1: 192.0.2.2");
    }

    private static Stream<Effect> ofTheRun() {
        return Stream.of(
                ssh("hosts: {w1: {address: %s}}", "w1: %s", "first.test", "second.test"),
                Effect.of(() -> Readers::rollout, "rollout: {maxUnavailable: %s}", "%s at once", 2, 3, "1 at once"));
    }

    private static Stream<Effect> ofAnInstall() {
        String first = "1".repeat(64);
        String second = "2".repeat(64);
        return Stream.of(
                source("kubernetes", "kubelet", "https://dl.k8s.io/"),
                source("containerd", "containerd", "https://github.com/containerd/"),
                source("runc", "runc", "https://github.com/opencontainers/"),
                source("cniPlugins", "cni-plugins", "https://github.com/containernetworking/"),
                install(
                        "artifacts: {fetch: %s}",
                        "kubelet is fetched by %s", "hosts", "push", "kubelet is fetched by push"),
                install(
                        "artifacts: {checksums: {kubelet-1.33.4-amd64: '%s'}}",
                        "kubelet has the digest %s", first, second, "kubelet has the digest that is published"),
                version("version", "containerd", "2.0.1", "2.0.2", ContainerdSpec.DEFAULT_VERSION),
                version("runcVersion", "runc", "1.2.1", "1.2.2", ContainerdSpec.DEFAULT_RUNC_VERSION),
                version(
                        "cniPluginsVersion",
                        "cni-plugins",
                        "1.5.0",
                        "1.5.1",
                        ContainerdSpec.DEFAULT_CNI_PLUGINS_VERSION),
                install("kubeadm: {ignorePreflightErrors: [%s]}", "ignored=%s,", "NumCPU", "Mem", "ignored=Port-10250"),
                new Effect(
                        () -> Readers::install,
                        "containerd: {install: system}",
                        "containerd: {install: upstream}",
                        List.of("the host has no containerd", "w1: install containerd", "w1: install containerd")),
                new Effect(
                        () -> Readers::selinux,
                        "os: {selinux: keep}",
                        "os: {selinux: permissive}",
                        List.of("left alone", "relaxed", "relaxed")));
    }

    private static Effect source(String field, String artifact, String official) {
        String file = field.equals("kubernetes") ? "{name}" : artifact;
        return install(
                "artifacts: {" + field + ": 'https://%s.test/{version}/{arch}/" + file + "'}",
                artifact + " comes from https://%s.test/",
                "first",
                "second",
                artifact + " comes from " + official);
    }

    private static Effect version(String field, String artifact, String first, String second, String usual) {
        String sign = "w1: install " + artifact + " %s";
        return install("containerd: {" + field + ": %s}", sign, first, second, sign.formatted(usual));
    }

    private static Effect install(String yaml, String sign, String first, String second, String removed) {
        return Effect.of(() -> Readers::install, yaml, sign, first, second, removed);
    }
}
