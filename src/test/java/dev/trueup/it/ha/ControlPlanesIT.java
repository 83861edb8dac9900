package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.HaLab;
import dev.trueup.it.support.Writer;
import dev.trueup.lab.Await;
import dev.trueup.lab.Concurrently;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Three control planes with stacked etcd: how they come to be, are changed, and come back. */
@Tag("long")
class ControlPlanesIT {
    private static final List<String> PLANES = List.of("cp1", "cp2", "cp3");
    private static final String ETCD_CALL = "cd /etc/kubernetes/pki/etcd && curl -sSf --cacert ca.crt --cert peer.crt"
            + " --key peer.key https://127.0.0.1:2379/v3/%s -d '%s'";

    @AutoClose
    private static final HaLab LAB = new HaLab();

    @Test
    void oneGrowsToThreeInOneApply() {
        LAB.install("cp1", "w1");
        String identity = LAB.identity();
        try (Writer writer = new Writer(LAB)) {
            LAB.list("cp1", "cp2", "cp3", "w1");
            assertThat(LAB.cluster().apply()).containsSubsequence("cp2: join etcd", "cp3: join etcd");

            LAB.assertStandard();
            assertThat(LAB.identity()).isEqualTo(identity);
            writer.assertNothingLost();
        }
    }

    @Test
    void aGrowthIsFinishedAfterKills() throws InterruptedException {
        LAB.install("cp1", "w1");
        String identity = LAB.identity();
        try (Writer writer = new Writer(LAB)) {
            LAB.list("cp1", "cp2", "cp3", "w1");
            Set<String> kills = LAB.killAtEveryBoundary(boundary -> !boundary.contains(": install "), "apply", "--yes");
            System.out.println("join sweep: " + kills.size() + " kills at " + kills);

            assertThat(kills).contains("start cp2: join etcd", "start cp3: join etcd");
            LAB.assertStandard();
            assertThat(LAB.identity()).isEqualTo(identity);
            writer.assertNothingLost();
        }
    }

    @Test
    void anApiServerFlagRollsWithoutAFailedRequest() {
        LAB.standard();
        try (Writer writer = new Writer(LAB)) {
            LAB.lab().editFile(file -> file.withObject("/apiServer/args").put("event-ttl", "2h"));
            LAB.cluster().apply();

            PLANES.forEach(
                    host -> assertThat(commandLine(host, "kube-apiserver")).contains("--event-ttl=2h"));
            writer.assertNothingLost();
            assertThat(writer.failures()).isEmpty();
        }
    }

    @Test
    void membersRestartOneAtATimeAndTheLeaderLast() {
        LAB.standard();
        String leader =
                PLANES.stream().filter(ControlPlanesIT::leads).findFirst().orElseThrow();
        try (Writer writer = new Writer(LAB)) {
            LAB.lab().editFile(file -> file.withObject("/etcd/args").put("snapshot-count", "9000"));

            assertThat(LAB.cluster().apply())
                    .filteredOn(change -> change.endsWith("restart etcd"))
                    .hasSize(3)
                    .endsWith(leader + ": restart etcd");
            PLANES.forEach(host -> assertThat(commandLine(host, "etcd")).contains("--snapshot-count=9000"));
            writer.assertNothingLost();
            assertThat(writer.failures()).isEmpty();
        }
    }

    @Test
    void aNewKeyReachesAllApiServers() {
        LAB.standard();
        LAB.kubectl("create secret generic shared --from-literal word=swordfish");
        LAB.lab().editFile(file -> file.withObject("/apiServer/encryption").put("keyName", "second"));
        LAB.cluster().apply();

        String key =
                Base64.getEncoder().encodeToString("/registry/secrets/default/shared".getBytes(StandardCharsets.UTF_8));
        byte[] stored = Base64.getDecoder()
                .decode(etcd("cp3", "kv/range", "{\"key\": \"" + key + "\"}")
                        .at("/kvs/0/value")
                        .asString());
        assertThat(new String(stored, StandardCharsets.ISO_8859_1)).startsWith("k8s:enc:secretbox:v1:second:");
        PLANES.forEach(
                host -> assertThat(LAB.host(host).run("kubectl get secret shared -o jsonpath={.data.word} | base64 -d"))
                        .isEqualTo("swordfish"));

        LAB.kubectl("delete secret shared");
    }

    @Test
    void aBlankFirstControlPlaneRejoins() {
        LAB.standard();
        String identity = LAB.identity();
        try (Writer writer = new Writer(LAB)) {
            LAB.host("cp1").wipe();

            assertThat(LAB.cluster().apply()).contains("cp1: remove the earlier etcd member", "cp1: join etcd");
            LAB.assertStandard();
            assertThat(LAB.identity()).isEqualTo(identity);
            writer.assertNothingLost();
        }
    }

    @Test
    void aBlankHostBesideSilentOnesFoundsNothing() {
        LAB.standard();
        LAB.list("cp1", "cp2", "cp3", "cp4");
        Concurrently.forEach(PLANES, host -> LAB.host(host).powerCut());

        assertThat(LAB.cluster().refusal()).contains("no control plane that has the CA can be asked");

        LAB.host("cp4").erase();
        Concurrently.forEach(PLANES, host -> LAB.host(host).boot());
        LAB.list("cp1", "cp2", "cp3", "w1");
        LAB.cluster().apply();
        LAB.assertStandard();
    }

    @Test
    void allThreeComeBackFromAStop() {
        LAB.standard();
        try (Writer writer = new Writer(LAB)) {
            Concurrently.forEach(PLANES, host -> LAB.host(host).run("""
                    systemctl stop kubelet
                    for task in $(ctr -n k8s.io tasks ls -q); do ctr -n k8s.io tasks kill -a -s KILL "$task" || true; done
                    timeout 20 sh -c 'while pgrep -x etcd; do sleep 0.2; done'"""));

            LAB.cluster().apply();
            LAB.assertStandard();
            writer.assertNothingLost();
        }
    }

    @Test
    void aStrandedLearnerIsRemovedAndAnEmptiedMemberRejoins() {
        LAB.standard();
        Await.until(
                "etcd to take a learner",
                Cluster.PATIENCE,
                () -> LAB.host("cp2")
                        .exec(ETCD_CALL.formatted(
                                "cluster/member/add",
                                "{\"peerURLs\": [\"https://10.77.0.99:2380\"], \"isLearner\": true}"))
                        .succeeded());
        try (Writer writer = new Writer(LAB)) {
            LAB.host("cp1")
                    .run(
                            "systemctl stop kubelet; pkill -KILL -x etcd; rm -r /var/lib/etcd/member; systemctl start kubelet");

            assertThat(LAB.cluster().apply()).contains("cluster: remove the etcd learner 10.77.0.99", "cp1: join etcd");
            LAB.assertStandard();
            writer.assertNothingLost();
        }
    }

    private static boolean leads(String host) {
        JsonNode status = etcd(host, "maintenance/status", "{}");
        return status.path("leader").equals(status.at("/header/member_id"));
    }

    private static JsonNode etcd(String host, String path, String request) {
        return JsonMapper.shared().readTree(LAB.host(host).run(ETCD_CALL.formatted(path, request)));
    }

    private static String commandLine(String host, String program) {
        return LAB.host(host).run("tr '\\0' ' ' </proc/$(pgrep -x " + program + ")/cmdline");
    }
}
