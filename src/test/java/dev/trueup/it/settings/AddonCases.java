package dev.trueup.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Addons;
import dev.trueup.it.support.Cluster;
import dev.trueup.lab.LabHost;
import java.util.List;

/** Every field under kubeProxy and dns. */
final class AddonCases implements SettingCases {
    /** Without Services and DNS, no other area's checks could pass. */
    private static final int WITHOUT_ADDONS = 9;

    private static final String ASKER = "asker";
    private static final String API_NAME = "kubernetes.default.svc.cluster.local";

    @Override
    public void prepare(Cluster cluster) {
        new Addons(cluster).startNameServers();
        new Addons(cluster).startPod(ASKER);
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.named("kube-proxy's mode")
                        .set("kubeProxy: {mode: nftables}", cluster -> assertMode(cluster, "nftables"))
                        .change("kubeProxy: {mode: iptables}", cluster -> assertMode(cluster, "iptables"))
                        .remove(cluster -> assertMode(cluster, "iptables")),
                Setting.named("kube-proxy's configuration")
                        .set(
                                "kubeProxy: {config: {configSyncPeriod: 7m}}",
                                cluster -> assertConfig(cluster, "\"7m0s\""))
                        .change(
                                "kubeProxy: {config: {configSyncPeriod: 8m, healthzBindAddress: '127.0.0.1:10256'}}",
                                cluster -> assertConfig(cluster, "\"8m0s\"", "\"127.0.0.1:10256\""))
                        .remove(cluster -> assertConfig(cluster, "\"15m0s\"", "\"0.0.0.0:10256\"")),
                Setting.named("CoreDNS's replicas and resources")
                        .set(
                                "dns: {replicas: 3, resources: {requests: {cpu: 0.05}, limits: {memory: 1024Mi}}}",
                                cluster -> assertPods(
                                        cluster, 3, "map[limits:map[memory:1Gi] requests:map[cpu:50m memory:70Mi]]"))
                        .change(
                                "dns: {replicas: 1, resources: {requests: {memory: 80Mi}, limits: {cpu: 1}}}",
                                cluster -> assertPods(
                                        cluster,
                                        1,
                                        "map[limits:map[cpu:1 memory:170Mi] requests:map[cpu:100m memory:80Mi]]"))
                        .remove(cluster -> assertPods(
                                cluster, 2, "map[limits:map[memory:170Mi] requests:map[cpu:100m memory:70Mi]]")),
                Setting.named("CoreDNS's upstreams")
                        .set(
                                "dns: {upstreams: ['10.77.0.11:5301']}",
                                cluster -> assertAnswer(cluster, "far.example", "192.0.2.1"))
                        .change(
                                "dns: {upstreams: ['10.77.0.11:5302']}",
                                cluster -> assertAnswer(cluster, "far.example", "192.0.2.2"))
                        .remove(cluster -> assertNoAnswer(cluster, "far.example")),
                Setting.named("CoreDNS's blocks")
                        .set(block("192.0.2.3"), cluster -> assertAnswer(cluster, "db.corp.example", "192.0.2.3"))
                        .change(block("192.0.2.4"), cluster -> assertAnswer(cluster, "db.corp.example", "192.0.2.4"))
                        .remove(cluster -> assertNoAnswer(cluster, "db.corp.example")),
                Setting.named("the node-local DNS cache")
                        .set(
                                "dns: {nodeLocal: {enabled: true, address: 169.254.20.11}}",
                                cluster -> assertNewPodsAsk(cluster, "169.254.20.11"))
                        .change(
                                "dns: {nodeLocal: {enabled: true, address: 169.254.20.12}}",
                                cluster -> assertNewPodsAsk(cluster, "169.254.20.12"))
                        .remove(cluster -> assertNewPodsAsk(cluster, "10.96.0.10")),
                Setting.named("kube-proxy disabled")
                        .inBatch(WITHOUT_ADDONS)
                        .set(
                                "kubeProxy: {mode: disabled, replacement: " + Addons.DAEMON_SET + "}",
                                AddonCases::assertNoProxy)
                        .change("kubeProxy: {mode: disabled, replacement: none}", AddonCases::assertNoProxy)
                        .remove(cluster -> assertMode(cluster, "iptables")),
                Setting.named("CoreDNS disabled")
                        .inBatch(WITHOUT_ADDONS)
                        .set("dns: {disabled: true}", cluster -> assertGone(cluster, "coredns", "kube-dns"))
                        .change(
                                "dns: {disabled: false}",
                                cluster -> assertThat(new Addons(cluster).coreDns("{.spec.replicas}"))
                                        .isEqualTo("2"))
                        .remove(cluster -> assertAnswer(cluster, API_NAME, "10.96.0.1\n")));
    }

    private static String block(String address) {
        return """
                dns:
                  blocks: |
                    corp.example:53 {
                        hosts {
                            %s db.corp.example
                        }
                    }
                """.formatted(address);
    }

    private static void assertMode(Cluster cluster, String mode) {
        for (LabHost host : cluster.lab().nodes()) {
            assertThat(host.run("curl -s 127.0.0.1:10249/proxyMode")).isEqualTo(mode);
            assertThat(Addons.rules(host).contains("KUBE-SVC-")).isEqualTo(mode.equals("iptables"));
            assertThat(Addons.rules(host).contains("table ip kube-proxy")).isEqualTo(mode.equals("nftables"));
        }
        cluster.lab().assertServiceAnswers("w1", "w2");
    }

    private static void assertConfig(Cluster cluster, String... values) {
        cluster.lab()
                .nodes()
                .forEach(host ->
                        assertThat(host.run("curl -s 127.0.0.1:10249/configz")).contains(values));
    }

    private static void assertNoProxy(Cluster cluster) {
        assertGone(cluster, "kube-proxy");
        cluster.lab()
                .nodes()
                .forEach(host -> assertThat(host.run("ps -eo comm")).doesNotContain("kube-proxy"));
        cluster.lab()
                .nodes()
                .forEach(host -> assertThat(Addons.rules(host))
                        .doesNotContain("KUBE-SERVICES", "KUBE-SVC-", "KUBE-PROXY", "KUBE-POSTROUTING", "kube-proxy")
                        .contains("KUBE-KUBELET-CANARY"));
    }

    private static void assertGone(Cluster cluster, String... names) {
        assertThat(cluster.system("get", "all,configmaps,serviceaccounts,roles,rolebindings", "-o", "name"))
                .doesNotContain(names);
    }

    private static void assertPods(Cluster cluster, int count, String resources) {
        assertThat(new Addons(cluster).pods("kube-dns", "(index .spec.containers 0).resources"))
                .hasSize(count)
                .containsOnly(resources);
    }

    private static void assertAnswer(Cluster cluster, String name, String address) {
        new Addons(cluster).assertResolves(ASKER, name, address);
    }

    private static void assertNoAnswer(Cluster cluster, String name) {
        assertAnswer(cluster, API_NAME, "10.96.0.1\n");
        assertThat(new Addons(cluster).lookUp(ASKER, name)).doesNotContain("192.0.2.");
    }

    private static void assertNewPodsAsk(Cluster cluster, String server) {
        Addons addons = new Addons(cluster);
        addons.startPod("newcomer");
        try {
            addons.assertResolves("newcomer", API_NAME, server, "10.96.0.1\n");
        } finally {
            addons.stopPod("newcomer");
        }
    }
}
