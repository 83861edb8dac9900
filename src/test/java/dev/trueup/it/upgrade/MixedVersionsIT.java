package dev.trueup.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.parts.Drain;
import dev.trueup.release.KubernetesVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A cluster with an etcd host, whose hosts are not all at one version. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MixedVersionsIT {
    private static final KubernetesVersion NEXT = Lab.DEFAULT_KUBERNETES;
    private static final String BROKEN_CONTAINERD = """
            cd "$(mktemp -d)"
            cp /usr/local/bin/containerd /root/real-containerd
            cat >containerd <<'END'
            #!/bin/sh
            [ $# != 0 ] || { echo 'containerd: cannot serve' >&2; exit 1; }
            [ "$1" != --version ] || exec echo 'containerd github.com/containerd/containerd/v2 v2.99.0 0'
            exec /root/real-containerd "$@"
            END
            chmod +x containerd
            tar -cz containerd | base64""";

    @AutoClose
    private static final TestLab LAB = TestLab.of(
            new KubernetesVersion(1, 32, 3),
            HostOptions.controlPlane("cp1").with(HostOptions.Trait.BLANK),
            HostOptions.worker("w1"),
            HostOptions.etcd("e1").with(HostOptions.Trait.BLANK));

    private final Cluster cluster = new Cluster(LAB);

    /** Debian's containerd 1.7 stands in for an old upstream release on w1. */
    @BeforeAll
    static void install() {
        LAB.host("w1").run("cd /usr/bin && cp containerd containerd-shim-runc-v2 ctr /usr/local/bin");
        LAB.editFile(file -> file.withObject("/containerd")
                .put("config", "[plugins.\"io.containerd.grpc.v1.cri\"]\nrestrict_oom_score_adj = true\n"));
        new Cluster(LAB).apply();
        LAB.lab().start(NEXT);
        LAB.editFile(file -> file.put("kubernetes", NEXT.toString()));
    }

    @Test
    @Order(1)
    void thePlanShowsAHandEditThatWouldBeLost() {
        LAB.host("cp1").run("""
                sed 's/^    - kube-scheduler$/&\\n    - --v=3/' /etc/kubernetes/manifests/kube-scheduler.yaml >/root/edited
                mv /root/edited /etc/kubernetes/manifests/kube-scheduler.yaml""");

        assertThat(cluster.plan().stdout()).contains("--v=3", "kubelet " + NEXT);
    }

    @Test
    @Order(2)
    void anUpgradeThatWasBegunByHandIsFinishedAndLeavesTheRuntimeAndDnsTuningAlone() {
        cluster.system("set", "resources", "deployment/coredns", "--limits", "memory=412Mi");
        LAB.host("cp1")
                .run(
                        "kubectl -n kube-system get configmap coredns -o yaml | sed 's/cache 30/cache 41/' | kubectl replace -f -");
        LAB.host("cp1")
                .shell("install /dev/stdin /usr/local/bin/kubeadm && kubeadm upgrade apply --yes " + NEXT.tag()
                        + " --ignore-preflight-errors=SystemVerification --skip-phases=addon/coredns")
                .input(LAB.lab().binary(NEXT, "kubeadm"))
                .run()
                .orFail("upgrade the control plane by hand");

        assertThat(cluster.apply())
                .contains("cluster: update coredns")
                .filteredOn(change -> change.endsWith("take out of service"))
                .containsExactlyInAnyOrder(
                        "e1: take out of service", "cp1: take out of service", "w1: take out of service");

        assertThat(cluster.plan().exitCode()).isZero();
        assertThat(LAB.nodes())
                .allSatisfy(host -> assertThat(running(host, "kubelet")).contains(NEXT.tag()));
        assertThat(running(LAB.host("w1"), "containerd")).contains(" 1.7.");
        assertThat(cluster.system("get", "deployment/coredns", "configmap/coredns", "-o", "yaml"))
                .contains("memory: 412Mi", "cache 41");
    }

    @Test
    @Order(3)
    void aNewContainerdDrainsOnlyTheHostThatGetsIt() {
        String version = running(LAB.host("cp1"), "containerd").replaceFirst("(?s).*?(\\d+\\.\\d+\\.\\d+).*", "$1");
        LAB.editFile(file -> file.withObject("/containerd").put("version", version));

        assertThat(cluster.apply())
                .containsSubsequence(
                        "w1: take out of service", "w1: install containerd " + version, "w1: return to service")
                .allMatch(change -> change.startsWith("w1: "));

        assertThat(cluster.plan().exitCode()).isZero();
        assertThat(running(LAB.host("w1"), "containerd")).contains(version).doesNotContain(" 1.7.");
        LAB.assertServiceAnswers("w1", "cp1");
    }

    @Test
    @Order(4)
    void aContainerdThatCannotServeIsTakenBackThroughTheFile(@TempDir Path folder) throws IOException {
        LabHost worker = LAB.host("w1");
        String working = running(worker, "containerd");
        Path archive = folder.resolve("containerd.tar.gz");
        Files.write(archive, Base64.getMimeDecoder().decode(worker.run(BROKEN_CONTAINERD)));

        cluster.withFile(
                file -> {
                    file.withObject("/containerd").put("version", "2.99.0");
                    file.withObject("/artifacts").put("containerd", archive.toString());
                },
                () -> {
                    Output output = cluster.tryApply("--limit", "w1");
                    assertThat(output.exitCode()).isEqualTo(1);
                    assertThat(output.stdout()).contains("cannot serve");
                });

        assertThat(cluster.apply()).endsWith("w1: return to service").doesNotContain("w1: take out of service");
        assertThat(running(worker, "containerd")).isEqualTo(working);
        assertThat(cluster.plan().exitCode()).isZero();
    }

    @Test
    @Order(5)
    void aPersonsCordonThatReplacedOursStays() {
        Output output = LAB.trueup("maintain", "--yes", "--run", "exit 3", "--limit", "w1")
                .run();
        assertThat(output.exitCode()).isEqualTo(1);
        assertThat(LAB.kubectl("get", "node", "w1")).contains("SchedulingDisabled");
        LAB.kubectl("uncordon", "w1");
        LAB.kubectl("cordon", "w1");

        assertThat(cluster.apply()).containsExactly("w1: return to service");

        assertThat(LAB.kubectl("get", "node", "w1", "-o", "yaml"))
                .contains("unschedulable: true")
                .doesNotContain(Drain.OUR_CORDON);
        LAB.kubectl("uncordon", "w1");
    }

    @Test
    @Order(6)
    void aFailingHookStopsTheRolloutAtTheFirstHost(@TempDir Path folder) {
        Path record = folder.resolve("hooks");
        LAB.editFile(file -> {
            file.withObject("/hooks/beforeDrain")
                    .put("local", "echo out $TRUEUP_HOST >>" + record + "; echo no pool; exit 4");
            file.withObject("/hooks/afterDrain").put("local", "echo in $TRUEUP_HOST >>" + record);
        });

        Output output = LAB.trueup("maintain", "--yes", "--run", "touch /run/maintained")
                .run();

        assertThat(output.exitCode()).isEqualTo(1);
        assertThat(output.stderr()).contains("hooks.beforeDrain.local: exited with 4", "no pool");
        assertThat(LAB.nodes())
                .noneMatch(host -> host.exec("test -e /run/maintained").succeeded());
        assertThat(LAB.kubectl("get", "nodes")).doesNotContain("SchedulingDisabled");
        assertThat(cluster.apply()).containsExactly("cp1: return to service");
        assertThat(record).hasContent("out cp1\nin cp1");
    }

    private static String running(LabHost host, String service) {
        return host.run("/proc/$(systemctl show --value -p MainPID " + service + ")/exe --version");
    }
}
