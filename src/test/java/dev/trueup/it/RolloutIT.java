package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.node.ObjectNode;

/** Settings that do not work are undone, wherever the run is killed; those that do spread within their limits. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RolloutIT {
    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    private static final Cluster CLUSTER = new Cluster(LAB);
    private static final String MANIFEST = "/etc/kubernetes/manifests/kube-apiserver.yaml";
    private static final String KILL_STEPS = "systemctl kill --signal KILL 'trueup-step-*'";

    private static List<String> installed;

    private final LabHost cp1 = LAB.host("cp1");
    private final LabHost w1 = LAB.host("w1");

    @BeforeAll
    static void installWithSettings() {
        LAB.editFile(file -> {
            file.withObject("/apiServer/encryption").put("provider", "secretbox");
            file.withObject("/apiServer/audit").put("policy", "rules: [{level: None}]");
            file.withObject("/hosts/2/kubelet/config").put("maxPods", 42);
            file.withArray("/hosts/2/taints").add("special:PreferNoSchedule");
        });
        installed = CLUSTER.apply();
    }

    @Test
    @Order(1)
    void aHostJoinsWithItsOwnSettings() {
        assertThat(CLUSTER.kubeletConfig("w2").path("maxPods").asInt()).isEqualTo(42);
        assertThat(installed).noneMatch(change -> change.contains("reconfigure") || change.contains("restart"));
        assertThat(LAB.kubectl("get", "node", "w2", "-o", "jsonpath={.spec.taints[*].key}"))
                .isEqualTo("special");
        CLUSTER.assertSettled();
    }

    @Test
    @Order(2)
    void whatCanBeKnownToFailIsRefused() throws IOException {
        CLUSTER.withFile(
                file -> {
                    file.withObject("/scheduler/resources/limits").put("cpu", "1m");
                    file.withObject("/apiServer").remove("encryption");
                },
                () -> assertThat(CLUSTER.refusal())
                        .contains("must be less than or equal to cpu limit", "needs --allow decrypt"));
        CLUSTER.withFile(
                file -> {
                    addPatch(file, "etcd", "json", "[{op: replace, path: /spec/volumes/1/hostPath/path, value: /mnt}]");
                    addPatch(file, "kube-scheduler", "merge", "{spec: {priorityClasName: a}}");
                    addPatch(
                            file,
                            "kube-apiserver",
                            "json",
                            "[{op: replace, path: /spec/containers/0/image, value: '10.77.0.1:5000/a:v1.33.5'}]");
                },
                () -> assertThat(CLUSTER.refusal())
                        .contains("would move its data", "no effect on priorityClasName", "the version 1.33.5"));
        CLUSTER.withFile(
                file -> file.withObject("/hosts/1/kubelet/config").put("maxPots", 3),
                () -> assertThat(CLUSTER.refusal()).contains("kubeadm rejects the configuration", "maxPots"));
        CLUSTER.withFile(
                file -> addPatch(file, "etcd", "json", "[{op: remove, path: /nowhere}]"),
                () -> assertThat(CLUSTER.refusal()).contains("kubeadm rejects the configuration", "nowhere"));
    }

    @Test
    @Order(3)
    void anUnknownFlagIsUndoneAndQuoted() throws IOException {
        String manifest = cp1.run("cat " + MANIFEST);
        CLUSTER.withFile(
                RolloutIT::addUnknownFlag,
                () -> assertThat(failure()).contains("unknown flag: --no-such-flag", "restored, and it runs again"));
        assertThat(LAB.kubectl("get", "--raw", "/readyz")).isEqualTo("ok");
        assertThat(cp1.run("cat " + MANIFEST)).isEqualTo(manifest);
        assertThat(CLUSTER.system("get", "configmap", "kubeadm-config", "-o", "yaml"))
                .doesNotContain("no-such-flag");
        CLUSTER.awaitEmptyPlan();
    }

    @Test
    @Order(4)
    void theNextRunUndoesItWhenTrueupAndItsStepWereKilled() throws IOException {
        CLUSTER.withFile(RolloutIT::addUnknownFlag, () -> {
            killApplyWhen(cp1, "grep -q no-such-flag " + MANIFEST + " && ! pidof kube-apiserver");
            cp1.run(KILL_STEPS);
            assertThat(CLUSTER.plan().exitCode()).isEqualTo(2);
            assertThat(failure()).contains("unknown flag: --no-such-flag", "restored, and it runs again");
        });
        assertThat(LAB.kubectl("get", "--raw", "/readyz")).isEqualTo("ok");
        CLUSTER.apply();
    }

    @Test
    @Order(5)
    void anInvalidKubeletSettingStopsAtTheFirstNode() throws IOException {
        Map<String, String> before = CLUSTER.servicePids();
        CLUSTER.withFile(
                file -> {
                    file.withObject("/kubelet/config").put("imageGCHighThresholdPercent", 150);
                    file.withObject("/rollout").put("maxUnavailable", "100%");
                },
                () -> assertThat(failure()).contains("imageGCHighThresholdPercent", "restored, and it runs again"));
        assertThat(CLUSTER.servicePids().entrySet())
                .filteredOn(host -> !before.entrySet().contains(host))
                .hasSize(1);
        assertThat(CLUSTER.system("get", "configmap", "kubelet-config", "-o", "yaml"))
                .doesNotContain("Percent: 150");
        assertThat(CLUSTER.apply()).isEmpty();
    }

    @Test
    @Order(6)
    void aStepUndoesItselfWhenOnlyTrueupIsKilled() throws IOException {
        String pid = w1.run("pidof kubelet");
        CLUSTER.withFile(
                file -> file.withObject("/hosts/1/kubelet/args").put("no-such-flag", "1"),
                () -> killApplyWhen(w1, "grep -q no-such-flag /var/lib/kubelet/kubeadm-flags.env"));
        assertThat(CLUSTER.apply()).isEmpty();
        assertThat(w1.run("pidof kubelet")).isNotEqualTo(pid);
    }

    @Test
    @Order(7)
    void killedBetweenAWriteAndItsRestartThePlanStillShowsTheChange() {
        // First on a step's PATH; it holds the step just before the restart.
        w1.run("""
                mkdir -p /opt/bin
                printf '%s\\n' '#!/bin/sh' '[ "$1" != restart ] || { touch /run/held; sleep 600; }' 'exec /usr/bin/systemctl "$@"' >/opt/bin/systemctl
                chmod +x /opt/bin/systemctl""");
        LAB.editFile(file -> file.withObject("/hosts/1/kubelet/config").put("maxPods", 77));
        killApplyWhen(w1, "test -e /run/held");
        w1.run("rm /opt/bin/systemctl; " + KILL_STEPS);

        assertThat(w1.run("cat /var/lib/kubelet/config.yaml")).contains("maxPods: 77");
        assertThat(CLUSTER.kubeletConfig("w1").path("maxPods").asInt()).isEqualTo(110);
        assertThat(CLUSTER.plan().stdout()).contains("config.yaml is written but not loaded");
        assertThat(CLUSTER.apply()).containsExactly("w1: reconfigure the kubelet");
        assertThat(CLUSTER.kubeletConfig("w1").path("maxPods").asInt()).isEqualTo(77);
    }

    @Test
    @Order(8)
    void onlyNarrowsARunAndSeveralChangesMakeOneRestart() {
        cp1.run("cp /etc/kubernetes/scheduler.conf /srv/scheduler.conf");
        LAB.editFile(file -> {
            file.withObject("/hosts/0/kubelet/config").put("maxPods", 78);
            file.withObject("/hosts/0/kubelet/args").put("v", 1);
            file.withObject("/scheduler/env").put("GOGC", 90);
            file.withObject("/scheduler/args").put("kubeconfig", "/own.conf");
            file.withArray("/scheduler/volumes")
                    .addObject()
                    .put("name", "own")
                    .put("hostPath", "/srv/scheduler.conf")
                    .put("mountPath", "/own.conf");
        });
        assertThat(CLUSTER.apply("--only", "controlPlane"))
                .containsExactly("cp1: restart kube-scheduler", "cluster: store kubeadm's configuration");
        assertThat(CLUSTER.kubeletConfig("cp1").path("maxPods").asInt()).isEqualTo(110);
        assertThat(CLUSTER.apply()).containsExactly("cp1: reconfigure the kubelet");

        String pid = cp1.run("echo '# edited' >>/srv/scheduler.conf; pidof kube-scheduler");
        assertThat(CLUSTER.apply()).containsExactly("cp1: restart kube-scheduler");
        assertThat(cp1.run("pidof kube-scheduler")).isNotEqualTo(pid);
    }

    @Test
    @Order(9)
    void lostKeysComeBackFromTheLastHealthyCopy() {
        LAB.kubectl("create", "secret", "generic", "kept", "--from-literal=word=open-sesame");
        assertThat(cp1.exec("grep -r open-sesame /var/lib/etcd").exitCode()).isEqualTo(1);
        cp1.run("rm -r /etc/kubernetes/trueup/kube-apiserver");
        assertThat(CLUSTER.apply()).contains("cp1: restart kube-apiserver");
        assertThat(LAB.kubectl("get", "secret", "kept", "-o", "go-template={{base64decode .data.word}}"))
                .isEqualTo("open-sesame");
    }

    private static void addUnknownFlag(ObjectNode file) {
        file.withObject("/apiServer/args").put("no-such-flag", "1");
    }

    private static void addPatch(ObjectNode file, String target, String type, String patch) {
        file.withArray("/kubeadm/patches")
                .addObject()
                .put("target", target)
                .put("type", type)
                .put("patch", patch);
    }

    private static String failure() {
        Output output = CLUSTER.tryApply();
        assertThat(output.exitCode()).as(output.stdout()).isEqualTo(1);
        return Cluster.json(output).path("errors").toString();
    }

    private static void killApplyWhen(LabHost host, String condition) {
        try (Background run = Background.start(LAB.trueup("apply", "--yes"))) {
            host.run("timeout 90 sh -c 'until " + condition + "; do sleep 0.05; done'");
            assertThat(run.kill().exitCode()).isEqualTo(128 + 9);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
