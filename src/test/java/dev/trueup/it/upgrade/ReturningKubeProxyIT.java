package dev.trueup.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.settings.Setting;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.release.KubernetesVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** An upgrade changes versions and nothing else, on a cluster without add-ons and with many choices made. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReturningKubeProxyIT {
    private static final String CHOICES = """
            dns: {disabled: true}
            proxy: {https: "http://10.77.0.1:3128", noProxy: [10.77.0.1, inside.test]}
            apiServer:
              encryption: {provider: secretbox}
              audit:
                log: {path: /var/log/audit-test/audit.log}
                policy:
                  apiVersion: audit.k8s.io/v1
                  kind: Policy
                  rules: [{level: Metadata, verbs: [create], resources: [{group: apps, resources: [daemonsets, deployments]}]}]
            kubelet: {config: {maxPods: 77}}
            hosts: {w1: {kubelet: {config: {maxPods: 55}}}}
            kubeadm: {patches: [{target: kube-scheduler, patch: {metadata: {labels: {patched: kept}}}}]}
            """;
    private static final String AUDIT_LOG = "/var/log/audit-test/audit.log";
    private static final String WATCH = """
            systemd-run --quiet --unit watch-%1$s sh -c 'while sleep 0.2; do
              kubectl --kubeconfig /etc/kubernetes/admin.conf get %1$s -A --watch -o name >>/run/watched; done'""";

    @AutoClose
    private static final TestLab LAB =
            TestLab.of(version("1.31.4"), HostOptions.controlPlane("cp1"), HostOptions.worker("w1"));

    private final Cluster cluster = new Cluster(LAB);
    private final LabHost cp1 = LAB.host("cp1");

    /** kubeadm's ConfigMap still has kube-proxy enabled, which is all that kubeadm 1.32.0 went by. */
    @Test
    @Order(1)
    void aKubeProxyThatWasDeletedByHandStaysAway() {
        merge(CHOICES);
        cluster.apply();
        LAB.kubectl("create", "secret", "generic", "kept", "--from-literal", "word=swordfish");
        cluster.system("delete", "daemonset", "kube-proxy");
        assertThat(cluster.system("get", "configmap", "kubeadm-config", "-o", "yaml"))
                .contains("proxy: {}");
        cp1.run(": >" + AUDIT_LOG + "\n" + WATCH.formatted("daemonsets") + "\n" + WATCH.formatted("deployments"));
        merge("{kubeProxy: {mode: disabled}, kubernetes: 1.32.3}");
        LAB.lab().start(version("1.32.3"));
        LAB.kubectl("get", "--raw", "/apis/flowcontrol.apiserver.k8s.io/v1beta3/flowschemas");
        assertThat(cluster.plan().stdout())
                .contains("flowschemas in flowcontrol.apiserver.k8s.io/v1beta3, which Kubernetes 1.32 removes");

        upgradeTo("1.32.3");

        assertOnlyTheVersionChanged("1.32.3");
    }

    @Test
    @Order(2)
    @Tag("long")
    void anImageThatTheSecondHopLacksIsRefusedBeforeTheFirst(@TempDir Path folder) throws IOException {
        List.of("1.33.4", "1.34.3").forEach(known -> LAB.lab().start(version(known)));
        for (Map.Entry<String, String> release :
                Map.of("1.33.4", "1.33.4", "1.34.2", "1.34.3").entrySet()) {
            Files.createSymbolicLink(
                    folder.resolve(release.getKey()),
                    LAB.lab().binary(version(release.getValue()), "kubeadm").getParent());
        }
        cluster.withFile(
                stage("{kubernetes: 1.34.2, upgrade: {via: [1.33.4]}, artifacts: {kubernetes: '%s/{version}/{name}'}}"
                        .formatted(folder))::mergeInto,
                () -> assertThat(cluster.refusal().lines())
                        .contains("cp1: the image " + Lab.REGISTRY + "/kube-apiserver:v1.34.2 is missing")
                        .allMatch(line -> line.endsWith(":v1.34.2 is missing")));
    }

    @Test
    @Order(3)
    @Tag("long")
    void aFeatureGateThatIsGoneStopsTheUpgradeBeforeAnyVersionChanges() throws IOException {
        cluster.withFile(stage("{kubernetes: 1.34.3, scheduler: {featureGates: {AppArmor: true}}}")::mergeInto, () -> {
            Output output = cluster.tryApply();
            assertThat(output.exitCode()).isEqualTo(1);
            assertThat(output.stdout())
                    .contains("kube-scheduler of 1.33.4 does not take", "unrecognized feature gate: AppArmor");
        });
        assertThat(cp1.run("kubeadm version -o short; grep -h image: /etc/kubernetes/manifests/kube-*")
                        .lines())
                .hasSize(4)
                .allMatch(line -> line.endsWith("v1.32.3"));
    }

    @Test
    @Order(4)
    @Tag("long")
    void twoMinorsInOneApply() {
        List<String> changes = upgradeTo("1.34.3");

        assertThat(changes)
                .containsSubsequence(
                        "cluster: take a backup",
                        "cp1: install kubeadm 1.33.4",
                        "cp1: restart kube-apiserver",
                        "cp1: install kubeadm 1.34.3",
                        "cp1: restart kube-apiserver")
                .containsOnlyOnce("w1: take out of service");
        assertOnlyTheVersionChanged("1.34.3");
    }

    private List<String> upgradeTo(String version) {
        LAB.lab().start(version(version));
        merge("kubernetes: " + version);
        return cluster.apply();
    }

    private void assertOnlyTheVersionChanged(String version) {
        cluster.assertSettled();
        assertThat(LAB.kubectl("get", "--raw", "/version")).contains("v" + version);
        assertThat(LAB.kubectl("get", "nodes", "--no-headers").lines())
                .allMatch(node -> node.matches("\\S+ +Ready .* v" + version));

        // The audit log has no gap where the watches reconnect. The decoy shows that both would have seen an add-on.
        String decoy = "decoy-" + version.replace('.', '-');
        LAB.kubectl("create", "deployment", decoy, "--image", Lab.BUSYBOX_IMAGE, "--replicas", "0");
        for (String record : List.of("/run/watched", AUDIT_LOG)) {
            Await.until(
                    record + " to show the decoy",
                    Cluster.PATIENCE,
                    () -> cp1.run("cat " + record).contains(decoy));
            assertThat(cp1.run("cat " + record)).doesNotContain("kube-proxy", "coredns");
        }

        assertThat(cluster.kubeletConfig("cp1").path("maxPods").asInt()).isEqualTo(77);
        assertThat(cluster.kubeletConfig("w1").path("maxPods").asInt()).isEqualTo(55);
        assertThat(cluster.system("get", "pods", "-l", "patched=kept", "-o", "name"))
                .contains("kube-scheduler-cp1");
        assertThat(LAB.kubectl("get", "secret", "kept", "-o", "jsonpath={.data.word}"))
                .isEqualTo("c3dvcmRmaXNo");
        assertThat(cp1.run("cat /var/lib/etcd/member/snap/db | grep -ac swordfish || true")
                        .strip())
                .isEqualTo("0");
        for (String program : List.of("kube-apiserver", "kube-controller", "kube-scheduler", "kubelet")) {
            assertThat(cp1.run("tr '\\0' '\\n' </proc/$(pgrep -x " + program + ")/environ"))
                    .as(program)
                    .contains("HTTPS_PROXY=http://10.77.0.1:3128", "inside.test");
        }
    }

    private static void merge(String yaml) {
        LAB.editFile(stage(yaml)::mergeInto);
    }

    private static Setting.Stage stage(String yaml) {
        return new Setting.Stage(yaml, _ -> {});
    }

    private static KubernetesVersion version(String text) {
        return KubernetesVersion.parse(text).orElseThrow();
    }
}
