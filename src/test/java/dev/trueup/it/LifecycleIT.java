package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/**
 * One cluster from bare hosts to its reset. The hosts have no runtime, hostnames unlike their names in the file, and
 * their default route on another network than the cluster's.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LifecycleIT {
    private static final HostOptions.Trait[] TRAITS = {HostOptions.Trait.BLANK, HostOptions.Trait.SECOND_NETWORK};

    @AutoClose
    private static final TestLab LAB = TestLab.of(
            HostOptions.controlPlane("cp1").withHostname("rack-a").with(TRAITS),
            HostOptions.worker("w1").withHostname("rack-b").with(TRAITS),
            HostOptions.worker("w2").withHostname("rack-c").with(TRAITS));

    private final Cluster cluster = new Cluster(LAB);

    @Test
    @Order(1)
    void aPlanForBareHostsListsTheInstallAndChangesNothing() {
        LAB.editFile(file -> {
            file.remove(List.of("apiVersion", "kind", "network"));
            file.withObject("/containerd").remove("install");
        });
        Map<String, String> before = cluster.hostFiles();
        Output plan = cluster.plan();
        assertThat(plan.exitCode()).as(plan.stderr()).isEqualTo(2);
        assertThat(plan.stdout())
                .contains("install containerd", "join the cluster", "install kube-proxy")
                .doesNotContain("Failed checks");
        assertThat(cluster.hostFiles()).isEqualTo(before);
    }

    @Test
    @Order(2)
    void bareHostsBecomeACluster() throws Exception {
        try (Background first = Background.start(LAB.trueup("apply", "--yes"))) {
            assertThat(first.awaitLine(line -> line.contains("start: start the kubelet")))
                    .isPresent();
            Output second = cluster.tryApply();
            assertThat(second.exitCode()).isEqualTo(1);
            assertThat(second.stdout())
                    .contains("another run is changing this cluster", System.getProperty("user.name") + "@");
            Output installed = first.finish();
            assertThat(installed.exitCode()).as(installed.stderr()).isZero();
        }
        cluster.assertSettled();
        LAB.assertServiceAnswers("w1", "w2");
        assertThat(
                        LAB.host("w1")
                                .run(
                                        "readlink /proc/$(systemctl show -p MainPID --value containerd)/exe; head -n 9 /etc/containerd/config.toml"))
                .contains("/usr/local/bin/containerd", "version = 3");
        assertThat(LAB.host("cp1").run("HOME=/root kubectl get nodes -o name")).contains("node/w2");
        assertThat(cluster.system("get", "configmap", "kubeadm-config", "-o", "yaml"))
                .contains("api.lab.trueup.internal:6443");
    }

    @Test
    @Order(3)
    void oneAddressDrivesEverythingAndNoHostIsRenamed() {
        for (LabHost host : LAB.nodes()) {
            assertThat(host.run("uname -n").strip()).isEqualTo(host.options().hostname());
            assertThat(LAB.kubectl(
                            "get",
                            "node",
                            host.name(),
                            "-o",
                            "jsonpath={.status.addresses[?(@.type==\"InternalIP\")].address}"))
                    .isEqualTo(host.address());
        }
        String address = LAB.host("cp1").address();
        assertThat(LAB.host("cp1").run("ps -o args= -C etcd,kube-apiserver"))
                .contains(
                        "--advertise-address=" + address, "--initial-advertise-peer-urls=https://" + address + ":2380");
        assertThat(LAB.kubectl("exec", "deployment/client", "--", "echo", "reached"))
                .contains("reached");
    }

    @Test
    @Order(4)
    void theLogsHoldTheCommandsAndNoSecret() throws IOException {
        String adminKey =
                LAB.host("cp1").run("awk '/client-key-data/ { print substr($2, 60, 40) }' /etc/kubernetes/admin.conf");
        String kubeletKey = LAB.host("w1")
                .run("grep -A1 'BEGIN.*PRIVATE' /var/lib/kubelet/pki/kubelet-client-current.pem | tail -n 1");
        assertThat(LAB.trueup("kubeconfig").run().stdout()).contains(adminKey.strip());
        String logs = cluster.logs();
        assertThat(logs.contains("This node has joined the cluster")).isTrue();
        assertThat(Stream.of(adminKey.strip(), kubeletKey.strip()).filter(logs::contains))
                .isEmpty();
        assertThat(Pattern.compile("(?<![\\w.-])[a-z0-9]{6}\\.[a-z0-9]{16}\\b")
                        .matcher(logs)
                        .results()
                        .map(found -> found.group()))
                .isEmpty();
    }

    @Test
    @Order(5)
    void aSecondApplyChangesAndRestartsNothing() {
        Map<String, String> files = cluster.hostFiles();
        Map<String, String> pids = cluster.servicePids();
        Map<String, Set<String>> containers = LAB.containerIds();
        String objects = cluster.objectVersions();
        assertThat(cluster.apply()).isEmpty();
        assertThat(cluster.hostFiles()).isEqualTo(files);
        assertThat(cluster.servicePids()).isEqualTo(pids);
        assertThat(LAB.containerIds()).isEqualTo(containers);
        assertThat(cluster.objectVersions()).isEqualTo(objects);
    }

    @Test
    @Order(6)
    void statusAndKubeconfigWorkFromTheOperatorsSide() throws IOException {
        Output status = LAB.trueup("status", "-o", "json").run();
        assertThat(status.exitCode()).as(status.stdout()).isZero();
        JsonNode report = Cluster.json(status);
        assertThat(report.path("components").findValuesAsString("name")).contains("etcd", "kube-apiserver", "coredns");
        assertThat(report.path("certificates").findValuesAsString("name"))
                .contains("pki/apiserver.crt", "kubelet.conf");

        Path file = LAB.home().resolve("admin.yaml");
        LAB.trueup("kubeconfig", "--write", file.toString()).run().orFail("write a kubeconfig");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        String kubectl = LAB.lab().binary(LAB.lab().kubernetes(), "kubectl").toString();
        Program nodes = Program.of(LAB.lab().networkPrefix(), kubectl, "--kubeconfig", file.toString(), "get", "nodes")
                .env(Map.of("HOME", LAB.home(), "NO_PROXY", "*"));
        assertThat(nodes.run().orFail("use the kubeconfig")).contains("w1");
    }

    @Test
    @Order(7)
    void lostKubeProxyAndCoreDnsComeBack() {
        Set<String> workloads = cluster.workloadContainers();
        cluster.system("delete", "daemonset,configmap,serviceaccount", "kube-proxy");
        cluster.system("delete", "deployment/coredns", "configmap/coredns", "service/kube-dns");
        Map<String, String> files = cluster.hostFiles();
        String objects = cluster.objectVersions();

        Output plan = cluster.plan();
        assertThat(plan.exitCode()).isEqualTo(2);
        assertThat(plan.stdout())
                .contains("DaemonSet kube-system/kube-proxy is missing", "Deployment kube-system/coredns is missing");
        assertThat(cluster.hostFiles()).isEqualTo(files);
        assertThat(cluster.objectVersions()).isEqualTo(objects);

        assertThat(cluster.apply()).contains("cluster: repair kube-proxy", "cluster: repair coredns");
        // Rules outlive kube-proxy, so only a Service with a new address shows that it is back.
        LAB.kubectl("delete", "service", "hello");
        LAB.assertServiceAnswers("w1", "w2");
        assertThat(cluster.workloadContainers()).isEqualTo(workloads);
        cluster.assertSettled();
    }

    @Test
    @Order(8)
    void afterARebootOfAllHostsThePlanIsEmpty() {
        // As cloud-init does at every boot.
        LAB.host("w1").run("grep -v trueup /etc/hosts >/tmp/hosts; cat /tmp/hosts >/etc/hosts");
        Concurrently.forEach(LAB.nodes(), LabHost::reboot);
        cluster.awaitEmptyPlan();
        Await.until(
                "a healthy status",
                Cluster.PATIENCE,
                () -> LAB.trueup("status").run().succeeded());
        LAB.assertServiceAnswers("w1", "w2");
        cluster.assertSettled();
    }

    @Test
    @Order(9)
    void resetNeedsTheClustersName() {
        Map<String, String> files = cluster.hostFiles();
        assertThat(LAB.trueup("reset").input("another\n").run().exitCode()).isEqualTo(1);
        assertThat(LAB.trueup("reset", "--yes").input("").run().exitCode()).isEqualTo(1);
        assertThat(cluster.hostFiles()).isEqualTo(files);
    }

    @Test
    @Order(10)
    void resetStopsAtABusyVolumeAndKeepsItsData() {
        LabHost w1 = LAB.host("w1");
        w1.run("""
                mkdir -p /var/precious '/var/lib/kubelet/pods/kept/volumes/my data'
                echo irreplaceable >/var/precious/file
                mount --bind /var/precious '/var/lib/kubelet/pods/kept/volumes/my data'
                systemd-run --unit holder --service-type exec --working-directory '/var/lib/kubelet/pods/kept/volumes/my data' sleep 1d
                """);
        Output reset = LAB.trueup("reset", "--allow", "reset", "--limit", "w1").run();
        assertThat(reset.exitCode()).isEqualTo(1);
        assertThat(reset.stderr()).contains("still mounted", "volumes/my data");
        assertThat(w1.run("systemctl stop holder; cat /var/precious/file")).contains("irreplaceable");
    }

    @Test
    @Order(11)
    void resetKeepsWhatIsNotOursAndTheHostsCanBeInstalledAgain() {
        LabHost w2 = LAB.host("w2");
        w2.run("""
                iptables -N OWN && iptables -A OWN -p tcp --dport 22 -j ACCEPT
                iptables -A INPUT -m comment --comment 'own rule, not -j KUBE' -j OWN
                iptables -A INPUT -m conntrack --ctstate ESTABLISHED -j ACCEPT
                iptables -A INPUT -s 10.77.0.0/24 -j ACCEPT && iptables -A INPUT -i lo -j ACCEPT && iptables -P INPUT DROP
                ctr -n other images pull --plain-http %1$s >/dev/null
                ctr -n other run -d --null-io %1$s neighbour sleep 1000d
                """.formatted(Lab.BUSYBOX_IMAGE));
        String neighbour = w2.run("ctr -n other tasks ls");
        String ownRules = w2.run("iptables -S | grep -v -e ' KUBE-' -e ' TRUEUP-'");
        String ca = cluster.ca();

        LAB.trueup("reset").input("lab\n").run().orFail("reset");

        assertThat(w2.run("iptables -S")).isEqualTo(ownRules).contains("-P INPUT DROP");
        assertThat(w2.run("ctr -n other tasks ls")).isEqualTo(neighbour).contains("RUNNING");
        assertThat(LAB.host("w1").run("cat /var/precious/file")).contains("irreplaceable");
        for (LabHost host : LAB.nodes()) {
            assertThat(host.run("""
                    iptables-save | grep -e KUBE- -e TRUEUP- || true
                    ip route | grep 10.244 || true
                    ip netns list
                    grep trueup /etc/hosts || true
                    ps -o comm= -C kubelet,etcd,kube-apiserver,kube-proxy,pause,coredns || true
                    ls -d /etc/kubernetes /var/lib/kubelet /var/lib/etcd /etc/trueup /usr/local/bin/kube* 2>/dev/null || true
                    """)).as("what is left on %s", host.name()).isEmpty();
        }
        assertThat(LAB.host("w1").run("ls /usr/local/bin /opt/cni/bin")).doesNotContain("containerd", "bridge");

        cluster.apply();
        assertThat(cluster.ca()).isNotEqualTo(ca);
        LAB.assertServiceAnswers("w1", "w2");
        assertThat(w2.run("ctr -n other tasks ls")).isEqualTo(neighbour);
    }
}
