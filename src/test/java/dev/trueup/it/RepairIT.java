package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Damage of many kinds to one running cluster, and changes to its file. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RepairIT {
    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    private static final Cluster CLUSTER = new Cluster(LAB);

    private final LabHost cp1 = LAB.host("cp1");
    private final LabHost w1 = LAB.host("w1");
    private final LabHost w2 = LAB.host("w2");

    @BeforeAll
    static void install() {
        CLUSTER.apply();
        LAB.assertServiceAnswers("w1", "w2");
    }

    private static List<String> repair(String... flags) {
        String ca = LAB.host("w2").run("cat /etc/kubernetes/pki/ca.crt");
        List<String> applied = CLUSTER.apply(flags);
        CLUSTER.assertSettled();
        LAB.assertServiceAnswers("w1", "w2");
        assertThat(CLUSTER.ca()).isEqualTo(ca);
        return applied;
    }

    @Test
    @Order(1)
    void everyObjectOfInitIsRestored() {
        Set<String> workloads = CLUSTER.workloadContainers();
        String names = "get clusterroles,clusterrolebindings,roles,rolebindings,configmaps -A -o name";
        String before = LAB.kubectl(names.split(" ", -1));
        CLUSTER.system("set", "resources", "deployment/coredns", "--limits=memory=300Mi");
        CLUSTER.system("set", "image", "deployment/coredns", "coredns=" + Lab.BUSYBOX_IMAGE);
        CLUSTER.system(
                "patch",
                "daemonset/kube-proxy",
                "-p",
                "{\"spec\":{\"template\":{\"spec\":{\"nodeSelector\":{\"off\":\"yes\"}}}}}");
        CLUSTER.system(
                "delete", "configmap/kubeadm-config", "configmap/kubelet-config", "rolebinding/kubeadm:kubelet-config");
        LAB.kubectl("-n", "kube-public", "delete", "configmap/cluster-info");
        LAB.kubectl("label", "node", "cp1", "node-role.kubernetes.io/control-plane-", "somebody=else");
        LAB.kubectl("taint", "node", "cp1", "node-role.kubernetes.io/control-plane:NoSchedule-");
        LAB.kubectl(
                "delete", "clusterrolebinding", "kubeadm:kubelet-bootstrap", "kubeadm:cluster-admins", "--wait=false");

        repair();

        assertThat(LAB.kubectl(names.split(" ", -1))).isEqualTo(before);
        assertThat(LAB.kubectl("get", "node", "cp1", "-o", "jsonpath={.metadata.labels}{.spec.taints}"))
                .contains("\"node-role.kubernetes.io/control-plane\":\"\"", "somebody", "NoSchedule");
        assertThat(CLUSTER.system("get", "deployment/coredns", "-o", "yaml")).contains("300Mi", "/coredns:");
        assertThat(CLUSTER.workloadContainers()).isEqualTo(workloads);
    }

    @Test
    @Order(2)
    void filesAndServicesOnHostsAreRestoredWithTheApiDown() {
        Set<String> workloads = CLUSTER.workloadContainers();
        cp1.run("""
                cd /etc/kubernetes
                rm pki/ca.crt pki/sa.pub pki/apiserver.crt admin.conf super-admin.conf manifests/kube-apiserver.yaml /usr/local/bin/kubectl
                : >pki/etcd/peer.key
                echo garbage >controller-manager.conf
                sed -i 's/--leader-elect=true/--leader-elect=false/' manifests/kube-scheduler.yaml
                """);
        w1.run("""
                systemctl disable --now kubelet containerd
                rm /var/lib/kubelet/config.yaml /etc/kubernetes/pki/ca.crt /etc/cni/net.d/10-trueup.conflist
                : >/var/lib/kubelet/pki/kubelet.key
                echo 0 >/proc/sys/net/ipv4/ip_forward
                """);
        w2.run("""
                rm /usr/local/bin/kubelet /etc/kubernetes/kubelet.conf
                ip route flush proto 177
                iptables -t nat -F TRUEUP-MASQUERADE
                grep -v trueup /etc/hosts >/tmp/hosts; cat /tmp/hosts >/etc/hosts
                """);

        repair();

        assertThat(cp1.run("ps -o args= -C kube-scheduler")).contains("--leader-elect=true");
        assertThat(w1.run("systemctl is-enabled kubelet containerd")).isEqualTo("enabled\nenabled\n");
        assertThat(w2.run("iptables -t nat -S TRUEUP-MASQUERADE")).contains("-j MASQUERADE");
        assertThat(CLUSTER.workloadContainers()).isEqualTo(workloads);
    }

    @Test
    @Order(3)
    void settingsReachTheRunningProcessesAndLeaveThemAgain() throws IOException {
        Set<String> workloads = CLUSTER.workloadContainers();
        CLUSTER.withFile(
                file -> {
                    file.withObject("/kubelet/config").put("maxPods", 57).put("syncFrequency", "2m");
                    file.withObject("/kubeProxy/config/iptables").put("masqueradeAll", true);
                    file.withObject("/containerd/registries")
                            .putObject("other.test")
                            .put("insecure", true);
                    file.withArray("/hosts/0/roles").add("worker");
                },
                () -> {
                    Map<String, String> pids = CLUSTER.servicePids();
                    assertThat(CLUSTER.apply("--limit", "w1"))
                            .isNotEmpty()
                            .allMatch(change -> change.startsWith("w1: "));
                    assertThat(CLUSTER.servicePids().get("w2")).isEqualTo(pids.get("w2"));
                    repair();
                    assertThat(CLUSTER.kubeletConfig("w2").path("maxPods").asInt())
                            .isEqualTo(57);
                    assertThat(w1.run("curl -s 127.0.0.1:10249/configz"))
                            .containsIgnoringCase("\"masqueradeAll\":true");
                    assertThat(LAB.kubectl("get", "node", "cp1", "-o", "jsonpath={.spec.taints}"))
                            .isEmpty();
                    assertThat(w1.run("ls /etc/containerd/certs.d/*/hosts.toml"))
                            .contains("other.test");
                });
        repair();
        assertThat(CLUSTER.kubeletConfig("w2").path("maxPods").asInt()).isEqualTo(110);
        assertThat(w1.run("curl -s 127.0.0.1:10249/configz")).doesNotContainIgnoringCase("\"masqueradeAll\":true");
        assertThat(w1.run("ls /etc/containerd/certs.d/*/hosts.toml")).doesNotContain("other.test");
        assertThat(CLUSTER.workloadContainers()).isEqualTo(workloads);
    }

    @Test
    @Order(4)
    void aFileThatIsWrittenButNotLoadedIsStillADifference() {
        w1.run("""
                cp /var/lib/kubelet/config.yaml /tmp/wanted.yaml
                echo 'maxPods: 11' >>/var/lib/kubelet/config.yaml
                systemctl restart kubelet
                timeout 30 sh -c 'until curl -sf 127.0.0.1:10248/healthz; do sleep 0.2; done'
                cat /tmp/wanted.yaml >/var/lib/kubelet/config.yaml
                """);
        assertThat(CLUSTER.plan().stdout()).contains("config.yaml is written but not loaded");
        assertThat(repair()).containsExactly("w1: reconfigure the kubelet");
        assertThat(CLUSTER.kubeletConfig("w1").path("maxPods").asInt()).isEqualTo(110);
    }

    @Test
    @Order(5)
    void whatCannotChangeIsRefused() throws IOException {
        CLUSTER.withFile(
                file -> {
                    file.put("kubernetes", "1.32.3").put("name", "renamed");
                    file.withObject("/network").put("pods", "10.200.0.0/16").put("plugin", "none");
                    file.withObject("/kubeProxy").put("mode", "disabled");
                    file.withObject("/kubelet/config").put("cpuManagerPolicy", "static");
                    file.withObject("/hosts/1").put("name", "other");
                    file.withObject("/containerd").put("config", "root = '/data/containerd'");
                },
                () -> assertThat(CLUSTER.refusal())
                        .contains("runs Kubernetes 1.33.4", "cannot be renamed", "network.pods is 10.244.0.0/16")
                        .contains("network.plugin cannot change", "no replacement is declared", "needs a drain")
                        .contains("is registered as the Node w1", "containerd's root"));
        CLUSTER.withFile(
                file -> file.withObject("/kubelet/config/logging").put("loudness", 11),
                () -> assertThat(CLUSTER.refusal()).contains("kubeadm rejects the configuration", "loudness"));

        cp1.run("mv /etc/kubernetes/pki/ca.key /root/ca.key");
        assertThat(CLUSTER.refusal()).contains("a new CA would lock every node out");
        cp1.run("mv /root/ca.key /etc/kubernetes/pki/ca.key");
    }

    @Test
    @Order(6)
    void anUnreachableWorkerDoesNotStopANewOneAndAStrangerIsRefused() {
        w2.powerCut();
        LAB.add(HostOptions.worker("w3"));
        LabHost w3 = LAB.host("w3");
        w3.run("mkdir -p /etc/kubernetes/pki && openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=kubernetes"
                + " -keyout /dev/null -out /etc/kubernetes/pki/ca.crt 2>/dev/null");
        assertThat(CLUSTER.refusal()).contains("w3: belongs to another cluster: its CA differs");
        LAB.trueup("reset", "--limit", "w3", "--allow", "reset").run().orFail("reset w3");

        String pids = w1.run("systemctl show -p MainPID kubelet containerd");
        Output output = CLUSTER.tryApply();
        assertThat(output.exitCode()).as(output.stdout()).isEqualTo(3);
        assertThat(Cluster.json(output).at("/remaining/unreachable/0/target").asString())
                .isEqualTo("w2");
        LAB.kubectl("wait", "node/w3", "--for=condition=Ready", "--timeout=0");
        assertThat(w1.run("systemctl show -p MainPID kubelet containerd")).isEqualTo(pids);
        w2.boot();
        repair();
    }

    @Test
    @Order(7)
    void aDeletedNodeAndABlankHostComeBack() {
        LAB.kubectl("delete", "node", "w1");
        LAB.host("w3").wipe();
        assertThat(repair()).contains("w3: join the cluster", "w1: register the Node");
    }

    @Test
    @Order(8)
    void aLostServiceAccountKeyIsReplacedOnlyWithConsent() {
        cp1.run("rm /etc/kubernetes/pki/sa.key");
        assertThat(CLUSTER.refusal()).contains("needs --allow new-keys");
        assertThat(CLUSTER.apply("--allow", "new-keys"))
                .contains("cp1: restart kube-apiserver", "cluster: restart kube-proxy");
        LAB.kubectl("delete", "service", "hello");
        LAB.assertServiceAnswers("w1", "w2");
    }

    @Test
    @Order(9)
    void lostEtcdDataIsNeverPaperedOver() {
        cp1.run("""
                systemctl stop kubelet
                kill -KILL $(ps -o pid= -C etcd,kube-apiserver)
                rm -r /var/lib/etcd/member
                """);
        assertThat(CLUSTER.refusal()).contains("an empty etcd would forget every workload");
        cp1.run("systemctl start kubelet");
        Await.until(
                "the empty cluster",
                Cluster.PATIENCE,
                () -> cp1.exec("curl -skf https://127.0.0.1:6443/readyz").succeeded());
        assertThat(CLUSTER.refusal()).contains("needs --allow data-loss");
        repair("--allow", "data-loss");
    }

    @Test
    @Order(4)
    void theHostsOwnKubeletFlagsAreKeptUnlessTheyOverrideOurs() {
        w2.run("echo KUBELET_EXTRA_ARGS=--v=1 >/etc/default/kubelet");
        assertThat(repair()).containsExactly("w2: reconfigure the kubelet");
        assertThat(w2.run("ps -o args= -C kubelet")).contains("--v=1");
        w2.run(
                "echo KUBELET_EXTRA_ARGS=--config=/var/lib/kubelet/./config.yaml >/etc/default/kubelet; systemctl restart kubelet");
        assertThat(CLUSTER.refusal()).contains("its kubelet runs without --config=");
        w2.run("rm /etc/default/kubelet; systemctl restart kubelet");
    }
}
