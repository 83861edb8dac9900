package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.HaLab;
import dev.trueup.it.support.Writer;
import dev.trueup.lab.Await;
import dev.trueup.lab.Lab;
import dev.trueup.lab.Output;
import dev.trueup.schema.Covers;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hosts leave a cluster of three control planes, or are rebuilt in it, while a client writes to its API. */
@Tag("long")
class MembershipIT {
    private static final String GUARDED_POD = """
            apiVersion: v1
            kind: Pod
            metadata: {name: guarded, labels: {app: guarded}}
            spec:
              nodeName: w2
              terminationGracePeriodSeconds: 1
              containers: [{name: sleep, image: "%s", command: [sleep, 1000d]}]
            ---
            apiVersion: policy/v1
            kind: PodDisruptionBudget
            metadata: {name: keep-one}
            spec: {minAvailable: 1, selector: {matchLabels: {app: guarded}}}
            """.formatted(Lab.BUSYBOX_IMAGE);
    private static final String AUTOSCALED_NODE = """
            apiVersion: v1
            kind: Node
            metadata: {name: scaled, labels: {example.com/pool: spot}}
            """;

    @AutoClose
    static HaLab ha = new HaLab();

    private final Cluster cluster = ha.cluster();

    @BeforeEach
    void begin() {
        ha.standard();
    }

    @Test
    void deadHostsArePrunedAndALiveOneIsRemovedThroughKills() throws InterruptedException {
        String identity = ha.identity();
        try (Writer writer = new Writer(ha)) {
            ha.host("cp1").powerCut();
            ha.list("cp2", "cp3", "cp4", "w1", "w2");
            assertThat(cluster.plan().stdout()).contains("the etcd member cp1 are not in the file");

            assertThat(noticesOf("apply", "--prune")).contains("cp1: was not cleaned");
            ha.assertSettled("cp2", "cp3", "cp4", "w1", "w2");
            assertThat(ha.members("cp2")).containsExactly("cp2", "cp3", "cp4");
            assertNoTraceOf("cp1");
            writer.assertNothingLost();

            ha.host("cp1").wipe();
            ha.host("w2").powerCut();
            ha.list("cp1", "cp2", "cp3", "w1");
            Set<String> kills = ha.killAtEveryBoundary(at -> at.contains(" cp4: "), "remove", "cp4", "w2", "--yes");

            assertThat(kills)
                    .contains("start cp4: remove its etcd member", "done cp4: clean the host, if it can be reached");
            ha.assertStandard();
            assertClean("cp4");
            assertNoTraceOf("cp4");
            assertNoTraceOf("w2");
            assertThat(ha.identity()).isEqualTo(identity);
            writer.assertNothingLost();
        }
    }

    @Test
    @Covers({"prune.exclude"})
    void budgetsCordonsAndOthersNodesAreRespected() throws InterruptedException {
        ha.list("cp1", "cp2", "cp3", "w1", "w2");
        cluster.apply();
        create(GUARDED_POD);
        ha.kubectl("wait --for condition=Ready pod/guarded --timeout 120s");
        try (Writer writer = new Writer(ha)) {
            Output blocked = cluster.tryApply("--replace", "w2");
            assertThat(blocked.exitCode()).isEqualTo(1);
            assertThat(blocked.stdout()).contains("the disruption budget default/keep-one");
            assertThat(cordonOf("w2")).isEmpty();

            ha.kubectl("cordon w2");
            assertThat(cluster.tryApply("--replace", "w2").stdout()).contains("default/keep-one");
            assertThat(cordonOf("w2")).isEqualTo("true");
            assertThat(ha.kubectl("get pod guarded -o jsonpath={.status.phase}"))
                    .isEqualTo("Running");

            ha.kubectl("delete poddisruptionbudget keep-one");
            String oldNode = uidOf("w2");
            killAt("[w2] done: clean the host", "apply", "--yes", "--replace", "w2");
            assertThat(cluster.apply()).contains("w2: join the cluster");
            assertThat(uidOf("w2")).isNotEqualTo(oldNode);
            assertThat(cordonOf("w2")).isEqualTo("true");

            create(AUTOSCALED_NODE);
            ha.list("cp1", "cp2", "cp3", "w1");
            exclude("example.com/pool=spot");
            assertThat(cluster.apply("--prune")).contains("w2: drain the Node", "w2: delete the Node");
            assertClean("w2");
            assertThat(ha.kubectl("get nodes -o name")).contains("node/scaled").doesNotContain("node/w2");

            exclude("example.com/pool=steady");
            assertThat(ha.lab().trueup("plan", "--prune").run().stdout()).contains("delete the Node", "scaled");

            ha.list("cp1", "cp2", "cp3", "w1");
            assertThat(noticesOf("apply", "--prune")).contains("scaled: was not cleaned");
            ha.assertStandard();
            writer.assertNothingLost();
        }
    }

    @Test
    void aControlPlaneIsReplaced() {
        String oldNode = uidOf("cp1");
        try (Writer writer = new Writer(ha)) {
            assertThat(cluster.apply("--replace", "cp1"))
                    .containsSubsequence(
                            "cp1: drain the Node",
                            "cp1: remove its etcd member",
                            "cp1: clean the host",
                            "cp1: join etcd")
                    .containsOnlyOnce("cp1: clean the host");
            ha.assertStandard();
            assertThat(uidOf("cp1")).isNotEqualTo(oldNode);
            writer.assertNothingLost();
        }
    }

    @Test
    void aControlPlaneBecomesAWorkerAndAnotherIsReset() {
        try (Writer writer = new Writer(ha)) {
            ha.roles("cp3", "worker");
            cluster.apply();
            ha.assertSettled("cp1", "cp2", "cp3", "w1");
            assertThat(ha.members("cp1")).containsExactly("cp1", "cp2");
            assertThat(ha.host("cp3")
                            .run("cd /etc/kubernetes && find . -type f")
                            .lines())
                    .containsExactlyInAnyOrder("./kubelet.conf", "./pki/ca.crt");
            assertThat(ha.host("cp3").run("ls /var/lib/etcd")).startsWith("trueup-discarded-");
            assertThat(ha.kubectl("get node cp3 -o 'jsonpath={.metadata.labels} {.spec.taints}'"))
                    .doesNotContain("control-plane", "exclude-from-external");

            Output reset = ha.lab()
                    .trueup("reset", "--limit", "cp2", "--allow", "reset")
                    .run();
            assertThat(reset.exitCode()).as(reset.stdout() + reset.stderr()).isZero();
            assertThat(reset.stdout()).doesNotContain("every object");
            assertThat(ha.members("cp1")).containsExactly("cp1");
            writer.assertNothingLost();

            ha.list("cp1", "cp2", "cp3", "w1");
            cluster.apply();
            ha.assertStandard();
            writer.assertNothingLost();
        }
    }

    /** Runs a command that must succeed, and returns its last plan's notices as "target: message". */
    private static String noticesOf(String command, String flag) {
        Output output = ha.lab().trueup(command, flag, "--yes", "-o", "json").run();
        assertThat(output.exitCode()).as(output.stdout() + output.stderr()).isZero();
        return Cluster.json(output)
                .at("/remaining/notices")
                .valueStream()
                .map(notice -> notice.path("target").asString() + ": "
                        + notice.path("message").asString())
                .collect(Collectors.joining("\n"));
    }

    private static void exclude(String label) {
        ha.lab().editFile(file -> file.putObject("prune").putArray("exclude").add(label));
    }

    private static void killAt(String line, String... command) throws InterruptedException {
        try (Background run = Background.start(ha.lab().trueup(command))) {
            assertThat(run.awaitLine(found -> found.startsWith(line))).isPresent();
            run.kill();
        }
    }

    private static void create(String objects) {
        ha.host("cp1")
                .shell("kubectl --kubeconfig /etc/kubernetes/admin.conf apply -f -")
                .input(objects)
                .run()
                .orFail("create objects");
    }

    private static String cordonOf(String node) {
        return ha.kubectl("get node " + node
                + " -o 'jsonpath={.spec.unschedulable}{.metadata.annotations.trueup\\.internal/cordoned}'");
    }

    private static String uidOf(String node) {
        return ha.kubectl("get node " + node + " -o jsonpath={.metadata.uid}");
    }

    private static void assertClean(String name) {
        assertThat(ha.host(name)
                        .exec("find /etc/kubernetes /var/lib/kubelet /var/lib/etcd -type f")
                        .stdout())
                .isEmpty();
        assertThat(ha.host(name).exec("pgrep -lx 'kubelet|etcd|kube-apiserver'").stdout())
                .isEmpty();
    }

    private static void assertNoTraceOf(String name) {
        String address = "\"" + ha.host(name).address() + "\"";
        Await.until(
                "the API's endpoints to lose " + name,
                Cluster.PATIENCE,
                () -> !ha.kubectl("get endpointslice kubernetes -o json").contains(address));
        assertThat(ha.kubectl("get pods -A --field-selector spec.nodeName=" + name + " -o name"))
                .isEmpty();
        assertThat(ha.kubectl("-n kube-node-lease get leases -o name").lines())
                .noneMatch(lease -> lease.endsWith("/" + name));
        assertThat(ha.kubectl("-n kube-system get configmaps -o yaml"))
                .doesNotContain(ha.host(name).address() + ":");
    }
}
