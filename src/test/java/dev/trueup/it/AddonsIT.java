package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Addons;
import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.node.ObjectNode;

/** Bad settings of kube-proxy and CoreDNS are undone, and what is turned off leaves nothing behind. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AddonsIT {
    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    private static final Cluster CLUSTER = new Cluster(LAB);
    private static final Addons ADDONS = new Addons(CLUSTER);
    private static final String API_NAME = "kubernetes.default.svc.cluster.local";

    @BeforeAll
    static void install() {
        CLUSTER.apply();
        ADDONS.startNameServers();
        ADDONS.startPod("early");
    }

    private static String failure() {
        Output output = CLUSTER.tryApply();
        assertThat(output.exitCode()).as(output.stdout()).isEqualTo(1);
        return Cluster.json(output).path("errors").toString();
    }

    private static void breakProxy(ObjectNode file) {
        file.withObject("/kubeProxy/config/iptables").put("masqueradeBit", 99);
    }

    private static boolean proxyConfigIsBroken() {
        return CLUSTER.system("get", "configmap/kube-proxy", "-o", "yaml").contains("masqueradeBit: 99");
    }

    @Test
    @Order(1)
    void aBadProxySettingStopsAtTheFirstNodeAndIsUndone() throws IOException {
        List<String> before = ADDONS.podNames("kube-proxy");
        CLUSTER.withFile(
                AddonsIT::breakProxy,
                () -> assertThat(failure())
                        .containsIgnoringCase("masqueradeBit")
                        .contains("are back"));

        assertThat(proxyConfigIsBroken()).isFalse();
        assertThat(ADDONS.podNames("kube-proxy"))
                .hasSize(3)
                .filteredOn(before::contains)
                .hasSize(2);
        CLUSTER.assertSettled();
    }

    @Test
    @Order(2)
    void itIsUndoneAlsoWhenTrueupIsKilled() throws IOException, InterruptedException {
        String plain = Files.readString(LAB.file());
        LAB.editFile(AddonsIT::breakProxy);
        try (Background apply = Background.start(LAB.trueup("apply", "--yes"))) {
            Await.until("the bad setting", Cluster.PATIENCE, AddonsIT::proxyConfigIsBroken);
            apply.kill();
        } finally {
            LAB.writeFile(plain);
        }

        Await.until("the earlier setting", Cluster.PATIENCE, () -> !proxyConfigIsBroken());
        CLUSTER.awaitEmptyPlan();
    }

    @Test
    @Order(3)
    void aBadCorefileIsUndoneWhileAPodGoesOnAnswering() throws IOException {
        List<String> before = ADDONS.podNames("kube-dns");
        CLUSTER.withFile(
                file -> file.withObject("/dns").put("blocks", "corp.example {\n  frobnicate\n}"),
                () -> assertThat(failure()).contains("Unknown directive 'frobnicate'", "are back"));

        assertThat(ADDONS.podNames("kube-dns")).hasSize(2).containsAnyElementsOf(before);
        ADDONS.assertResolves("early", API_NAME, "10.96.0.1\n");
        CLUSTER.assertSettled();
    }

    @Test
    @Order(4)
    void theProxysVariablesArriveAsTheyAreAndLeaveAgain() throws IOException {
        String environment = "tr '\\0' '\\n' </proc/$(pgrep -x kube-proxy)/environ";
        CLUSTER.withFile(
                file -> {
                    file.withObject("/proxy").put("https", "http://me:a$$b@10.77.0.1:3128");
                    file.withObject("/rollout").put("maxUnavailable", 2);
                },
                () -> assertThat(CLUSTER.apply("--only", "kube-proxy")).containsExactly("cluster: update kube-proxy"));
        LAB.nodes()
                .forEach(host -> assertThat(host.run(environment))
                        .contains(
                                "HTTPS_PROXY=http://me:a$$b@",
                                "https_proxy=",
                                "NO_PROXY=localhost",
                                "no_proxy=localhost"));

        CLUSTER.apply();
        LAB.nodes().forEach(host -> assertThat(host.run(environment)).doesNotContainIgnoringCase("_proxy="));
    }

    /** The lab's kernel may have no IPVS, so its leftovers are imitated. */
    @Test
    @Order(5)
    void ipvsNeedsItsModulesAndItsLeftoversAreRemoved() throws IOException {
        LabHost w1 = LAB.host("w1");
        if (w1.exec("test -e /proc/net/ip_vs").exitCode() != 0) {
            CLUSTER.withFile(
                    file -> file.withObject("/kubeProxy").put("mode", "ipvs"),
                    () -> assertThat(CLUSTER.refusal()).contains("kubeProxy.mode: ipvs needs", "ip_vs"));
        }
        w1.run("""
                ip link add kube-ipvs0 type bridge
                iptables -N KUBE-IPVS-FILTER
                iptables -A INPUT -m comment --comment 'ipvs access filter' -j KUBE-IPVS-FILTER""");

        assertThat(CLUSTER.apply()).containsExactly("w1: remove kube-proxy's old rules");

        assertThat(Addons.rules(w1)).doesNotContain("KUBE-IPVS").contains("KUBE-SVC-");
        assertThat(w1.run("ip link")).doesNotContain("kube-ipvs0");
    }

    @Test
    @Order(6)
    void theCacheStaysForThePodsThatWereStartedWithIt() throws IOException {
        CLUSTER.withFile(file -> file.withObject("/dns/nodeLocal").put("enabled", true), CLUSTER::apply);
        ADDONS.startPod("cached");
        ADDONS.assertResolves("early", API_NAME, "10.96.0.10", "10.96.0.1\n");

        CLUSTER.apply();
        assertThat(CLUSTER.plan().stdout()).contains("outside/cached");
        ADDONS.assertResolves("cached", API_NAME, "169.254.20.10", "10.96.0.1\n");

        ADDONS.stopPod("cached");
        assertThat(CLUSTER.apply()).contains("cluster: remove trueup-dns-cache");
        LAB.nodes()
                .forEach(host -> assertThat(host.run("ip address; ls -R /etc/systemd/system"))
                        .doesNotContain("169.254.20.10", "trueup-dns"));
    }

    @Test
    @Order(7)
    void kubeProxyLeavesOnceItsReplacementIsReadyAndALateHostIsCleanedLater() {
        LabHost w1 = LAB.host("w1");
        LabHost w2 = LAB.host("w2");
        w1.run("iptables -N KUBE-ROUTER-INPUT && iptables -A INPUT -j KUBE-ROUTER-INPUT");
        LAB.editFile(file -> file.withObject("/kubeProxy").put("mode", "disabled"));
        assertThat(CLUSTER.refusal()).contains("no replacement is declared", "kubeProxy.replacement: none");
        LAB.editFile(file -> file.withObject("/kubeProxy").put("replacement", "kube-system/cilium"));
        assertThat(CLUSTER.refusal()).contains("DaemonSet kube-system/cilium does not exist");
        LAB.editFile(file -> file.withObject("/kubeProxy").put("replacement", Addons.DAEMON_SET));
        w2.run("systemctl stop 'ssh.*'");

        Output output = CLUSTER.tryApply();

        assertThat(output.exitCode()).as(output.stdout()).isEqualTo(3);
        assertThat(CLUSTER.system("get", "daemonsets,configmaps,serviceaccounts", "-o", "name"))
                .doesNotContain("kube-proxy");
        assertThat(Addons.rules(w1))
                .doesNotContain("KUBE-SERVICES", "KUBE-SVC-", "KUBE-PROXY", "KUBE-MARK-MASQ")
                .contains("KUBE-ROUTER-INPUT", "KUBE-KUBELET-CANARY", "KUBE-FIREWALL", "TRUEUP-");
        assertThat(Addons.rules(w2)).contains("KUBE-SVC-");

        w2.run("systemctl start ssh");
        assertThat(CLUSTER.apply()).containsExactly("w2: remove kube-proxy's old rules");
        assertThat(Addons.rules(w2)).doesNotContain("KUBE-SERVICES", "KUBE-SVC-");
        CLUSTER.assertSettled();
    }
}
