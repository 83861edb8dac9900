package dev.trueup.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.artifacts.ArtifactCache;
import dev.trueup.engine.Change;
import dev.trueup.engine.Deferred;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.remote.Masker;
import dev.trueup.spec.ClusterSpec;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans for the systems and states that the lab cannot stage. */
class PlannerTest {
    private final Seen cp1 = new Seen("192.0.2.1");
    private final Seen w1 = new Seen("192.0.2.2");
    private Fact<ApiFacts> api = new Fact.Absent<>();

    private Plan plan(String more) {
        ClusterSpec spec = Seen.spec(more);
        Facts facts = new Facts(
                Map.of("cp1", cp1.facts(), "w1", w1.facts()), Map.of(), api, Map.of(), Endpoint.stable(spec), "cp1");
        return new Planner(spec, Parts.all(new ArtifactCache(Map.of("HOME", "/nonexistent")))).plan(facts);
    }

    private static Stream<Change> on(Plan plan, String host, String title) {
        return plan.changes().stream()
                .filter(change -> change.target().equals(Target.host(host))
                        && change.title().startsWith(title));
    }

    /** Everything that a change's scripts are given. */
    private static String variables(Plan plan, String host, String title) {
        return on(plan, host, title)
                .flatMap(change -> change.steps().stream())
                .map(step ->
                        step instanceof RunScript run ? run.script().variables().toString() : step.toString())
                .collect(Collectors.joining("\n"));
    }

    private static String problems(Plan plan) {
        return plan.problems().stream().map(Problem::message).collect(Collectors.joining("\n"));
    }

    @Test
    void aMinimalFileInstallsFromTheOfficialSitesForEachHostsArchitecture() {
        w1.system("ubuntu", "arm64", 2, false);
        Plan plan = plan("");
        assertThat(plan.problems()).isEmpty();
        assertThat(variables(plan, "cp1", "install"))
                .contains("https://dl.k8s.io/release/v1.33.4/bin/linux/amd64/kubectl");
        assertThat(variables(plan, "w1", "install"))
                .contains("/linux/arm64/kubelet", "containerd-2.3.4-linux-arm64.tar.gz", "runc.arm64")
                .doesNotContain("kubectl");
        assertThat(plan.changes()).allMatch(change -> change.disruption() == Disruption.NONE);
    }

    @Test
    void flatcarGetsNothingUnderUsr() {
        cp1.system("flatcar", "amd64", 2, false).without("apt-get").running("systemd-resolved", "/usr/lib/resolved");
        Plan plan = plan("");
        assertThat(plan.problems()).isEmpty();
        assertThat(variables(plan, "cp1", ""))
                .contains("ExecStart=/opt/bin/kubelet", "/opt/bin/containerd --config", "flex-volume-plugin-dir")
                .contains("--volume-plugin-dir=/opt/libexec", "/run/systemd/resolve/resolv.conf")
                .doesNotContain("folder=/usr");
    }

    @Test
    void theRhelFamilyGetsItsOwnPackageNamesAStaticContainerdAndAsksAboutSelinux() {
        w1.system("rhel", "amd64", 2, false).without("apt-get", "ip").program("/usr/bin/dnf", "");
        w1.reading("selinux-enforce", "1").reading("glibc-minor", "34");
        Plan plan = plan("");
        assertThat(variables(plan, "w1", "install packages")).isEqualTo("{manager=dnf, packages=iproute}");
        assertThat(variables(plan, "w1", "install containerd"))
                .contains("/v2.3.4/containerd-static-2.3.4-linux-amd64.tar.gz");
        assertThat(Convergence.missingConsents(plan, Set.of()))
                .singleElement()
                .asString()
                .contains("--allow selinux-permissive");
        assertThat(on(plan("os: {selinux: keep}"), "w1", "make SELinux")).isEmpty();
    }

    @Test
    void aHostWithoutAPackageManagerMustHaveItsPrograms() {
        w1.without("apt-get", "iptables");
        assertThat(problems(plan(""))).contains("lacks iptables");
    }

    @Test
    void swapIsTurnedOffUnlessToleratedOrTheMachines() {
        w1.reading("swap", "/dev/sda2");
        assertThat(variables(plan(""), "w1", "prepare")).contains("SWAP_OFF=true");
        assertThat(variables(plan("kubelet: {config: {failSwapOn: false}}"), "w1", "prepare"))
                .contains("SWAP_OFF=false");
        w1.system("debian", "amd64", 2, true);
        assertThat(variables(plan(""), "w1", "prepare")).contains("SWAP_OFF=false");
        assertThat(problems(plan(""))).contains("shares its machine's swap");
    }

    @Test
    void aMissingModuleIsLoadedUnlessTheKernelLacksIt() {
        w1.reading("missing-module", "br_netfilter");
        assertThat(on(plan(""), "w1", "prepare").flatMap(change -> change.reasons().stream()))
                .contains("the module br_netfilter is not loaded");
        assertThat(problems(plan(""))).isEmpty();
        w1.reading("unavailable-module", "br_netfilter");
        assertThat(problems(plan(""))).contains("its kernel has no module br_netfilter");
    }

    @Test
    void cgroupV1NeedsBothWaiversFrom135() {
        w1.system("debian", "amd64", 1, false);
        String waiver = "kubernetes: 1.35.0\nkubelet: {config: {failCgroupV1: false}}\n";
        assertThat(problems(plan(""))).isEmpty();
        assertThat(problems(plan(waiver))).contains("uses cgroup v1");
        assertThat(problems(plan(waiver + "kubeadm: {ignorePreflightErrors: [SystemVerification]}")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1.31.0, 1.5.18, 1.6", "1.37.0, 1.6.0, ", "1.37.0, 1.7.24, ", "1.38.0, 1.7.24, 2.0", "1.38.0, 2.0.0, "})
    void aContainerdThatIsTooOldIsRefusedUnlessTheFileReplacesIt(String kubernetes, String containerd, String needed) {
        w1.program("/usr/local/bin/containerd", containerd);
        String file = "kubernetes: " + kubernetes + "\n";
        assertThat(problems(plan(file)))
                .matches(
                        needed == null ? "" : ".* needs containerd " + needed + " or newer, not " + containerd + ";.*");
        assertThat(problems(plan(file + "containerd: {version: 2.1.4}"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1.31.0, true, true", "1.34.0, false, true", "1.35.0, false, false", "1.99.0, false, false"})
    void kubeletFlagsFollowTheMinor(String version, boolean socketFlag, boolean pauseFlag) {
        w1.program("/usr/bin/conntrack", "");
        String written = variables(plan("kubernetes: " + version), "w1", "configure the kubelet");
        assertThat(written.contains("--container-runtime-endpoint")).isEqualTo(socketFlag);
        assertThat(written.contains("instance-config.yaml")).isEqualTo(!socketFlag);
        assertThat(written.contains("--pod-infra-container-image")).isEqualTo(pauseFlag);
    }

    @Test
    void anApiThatIsDownIsNotTakenForAnEmptyOne() {
        api = new Fact.Unknown<>("connection refused");
        Plan plan = plan("");
        assertThat(plan.changes()).noneMatch(change -> change.target().equals(Target.CLUSTER));
        assertThat(on(plan, "w1", "join")).isEmpty();
        assertThat(plan.deferred()).extracting(Deferred::what).contains("kube-proxy", "its join");
    }

    @Test
    void anUnpinnedRuntimeKeepsItsVersionAndAPinnedOneIsRestarted() {
        Stream.of("containerd", "containerd-shim-runc-v2", "ctr")
                .forEach(name -> w1.program("/usr/local/bin/" + name, "2.0.1"));
        w1.running("containerd", "/usr/local/bin/containerd");
        assertThat(on(plan(""), "w1", "install containerd")).isEmpty();
        Plan pinned = plan("containerd: {version: 2.1.0}");
        assertThat(on(pinned, "w1", "install containerd 2.1.0")).hasSize(1);
        assertThat(on(pinned, "w1", "reconfigure containerd"))
                .singleElement()
                .extracting(Change::disruption)
                .isEqualTo(Disruption.RESTART);
    }

    @Test
    void aDistributionsContainerdWithContainersIsNotReplacedUnasked() {
        w1.program("/usr/bin/containerd", "1.7.24").running("containerd", "/usr/bin/containerd");
        assertThat(plan("").problems()).isEmpty();
        w1.reading("containers-running", "yes");
        assertThat(problems(plan(""))).contains("set containerd.install: system");
    }

    @Test
    void containerdsConfigurationTakesTheVersionOfTheUsersSettings() {
        String old =
                "containerd:\n  config: |\n    [plugins.\"io.containerd.grpc.v1.cri\"]\n    restrict_oom_score_adj = true\n";
        assertThat(variables(plan(""), "w1", "start containerd")).contains("version = 3", "pinned_images.sandbox");
        assertThat(variables(plan(old), "w1", "start containerd"))
                .contains("version = 2", "sandbox_image", "restrict_oom");
        assertThat(problems(plan("containerd: {version: 1.7.0, config: 'version = 3'}")))
                .contains("written for containerd 2");
    }

    @Test
    void aRegistryPasswordIsMaskedInTheDiffAndInWhatIsLogged() {
        w1.file("/etc/containerd/config.toml", "version = 3\n");
        Plan plan = plan(
                "containerd: {config: \"[plugins.'io.containerd.cri.v1.images'.registry.configs.'r.test'.auth]\\npassword = 'hunter two'\"}");
        String text =
                on(plan, "w1", "start containerd").findFirst().orElseThrow().diff()
                        + variables(plan, "w1", "start containerd");
        assertThat(text).contains("hunter two");
        assertThat(new Masker().maskPatterns(text)).doesNotContain("hunter");
    }

    @Test
    void anEtcdThatIsNotOneLocalMemberIsLeftAlone() {
        cp1.file(
                Layout.manifest("kube-apiserver"),
                "spec: {containers: [{command: [x, '--etcd-servers=https://db:2379']}]}");
        Plan plan = plan("");
        assertThat(problems(plan)).contains("uses the etcd at https://db:2379");
        assertThat(on(plan, "cp1", "start etcd")).isEmpty();
    }
}
