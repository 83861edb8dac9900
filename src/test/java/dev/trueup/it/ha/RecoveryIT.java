package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import com.exceptionfactory.jagged.x25519.X25519KeyPairGenerator;
import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.Diagnosed;
import dev.trueup.it.support.HaLab;
import dev.trueup.it.support.Writer;
import dev.trueup.lab.Await;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.schema.Covers;
import dev.trueup.workflow.backup.Archive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Backups, and the ways back from a full etcd, a lost quorum and lost hosts. */
@Tag("long")
class RecoveryIT {
    private static final List<String> CONTROL_PLANES = List.of("cp1", "cp2", "cp3");
    private static final Pattern RESTORE_STEP = Pattern.compile(
            ".*: (unpack the snapshot|stop the control plane|put the keys in place|replace the data of etcd)"
                    + "|start .*: install the programs|done .*: start etcd");
    private static final String ETCD = """
            cd /etc/kubernetes/pki/etcd
            etcd() { curl -sSf --cacert ca.crt --cert peer.crt --key peer.key "https://127.0.0.1:2379/v3/$1" -d "$2"; }
            """;

    @AutoClose
    private static final HaLab LAB = new HaLab();

    @TempDir
    Path folder;

    @BeforeEach
    void begin() {
        LAB.standard();
    }

    @Test
    void refusesBadArchivesAndANeedlessRecoveryBeforeAnyChange() throws IOException {
        Path archive = backup();
        assertThat(archive).hasParent(usualFolder());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(archive)))
                .isEqualTo("rw-------");
        byte[] content = Files.readAllBytes(archive);
        content[content.length / 2] ^= 1;
        Path damaged = Files.write(folder.resolve("damaged.tar.gz"), content);
        Path foreign = resource("format-1.tar.gz.age");
        String key = resource("test-key.txt").toString();
        Map<String, String> before = LAB.cluster().hostFiles();

        assertThat(fails("restore", damaged.toString(), "--allow", "restore")).contains("is damaged");
        assertThat(fails("restore", foreign.toString(), "--identity", key, "--allow", "restore"))
                .contains("another cluster, named demo");
        assertThat(fails("restore", archive.toString(), "--yes")).contains("--allow restore");
        assertThat(fails("recover", "--confirm-dead", "cp2,cp3", "--yes")).contains("has a quorum");
        assertThat(fails("backup", archive.toString())).contains("never replaces");
        assertThat(LAB.cluster().hostFiles()).isEqualTo(before);
    }

    @Test
    @Covers({"backup.directory", "backup.recipients"})
    void backupsGoWhereTheFileSaysAndOpenOnlyWithItsKey() throws IOException, GeneralSecurityException {
        Path firstKey = backUpTo(folder.resolve("first"));
        Path first = backup();
        assertThat(first).hasParent(folder.resolve("first")).hasExtension("age");
        assertThat(Archive.verify(first, Optional.of(firstKey)).authority()).isPresent();

        Path secondKey = backUpTo(folder.resolve("second"));
        Path second = backup();
        assertThat(second).hasParent(folder.resolve("second"));
        assertThat(Archive.verify(second, Optional.of(secondKey)).authority()).isPresent();
        assertThat(fails("restore", second.toString(), "--identity", firstKey.toString()))
                .contains("not encrypted for");

        LAB.lab().editFile(file -> file.remove("backup"));
        Path plain = backup();
        assertThat(plain).hasParent(usualFolder()).hasExtension("gz");
        assertThat(Archive.verify(plain, Optional.empty()).authority()).isPresent();
    }

    @Test
    void defragShrinksEveryMemberWithTheLeaderLastAndClearsTheAlarm() {
        try (var writer = new Writer(LAB)) {
            LAB.host("cp1").run(ETCD + """
                    { printf '{"key":"ZmlsbA==","value":"'; head -c 1048576 /dev/zero | base64 -w 0; printf '"}'; } >/run/put.json
                    for i in $(seq 24); do etcd kv/put @/run/put.json; done
                    etcd kv/deleterange '{"key":"ZmlsbA=="}'
                    id=$(etcd maintenance/status '{}' | grep -o '"member_id":"[0-9]*' | tr -cd 0-9)
                    etcd maintenance/alarm "{\\"action\\": \\"ACTIVATE\\", \\"alarm\\": \\"NOSPACE\\", \\"memberID\\": \\"$id\\"}"
                    """);
            List<JsonNode> full = members();
            assertThat(full).hasSize(3).allSatisfy(member -> {
                assertThat(member.path("alarms").toString()).contains("NOSPACE");
                assertThat(member.path("size").asLong()).isGreaterThan(24L << 20);
            });
            assertThat(Diagnosed.of(LAB.lab()).about("etcd cp2")).contains("NOSPACE", "trueup etcd defrag");
            String leader = full.stream()
                    .filter(member -> member.path("state").asString().equals("leader"))
                    .findFirst()
                    .orElseThrow()
                    .path("name")
                    .asString();

            List<String> done =
                    Cluster.titles(succeeds("etcd", "defrag", "--yes").path("applied"));

            assertThat(done)
                    .hasSize(4)
                    .endsWith(leader + ": compact and defragment etcd", "cluster: clear the NOSPACE alarm");
            assertThat(members()).hasSize(3).allSatisfy(member -> {
                assertThat(member.path("alarms")).isEmpty();
                assertThat(member.path("size").asLong()).isLessThan(16L << 20);
            });
            writer.assertNothingLost();
        }
        Diagnosed.await(LAB.lab(), "a healthy cluster", run -> run.causes().isEmpty());
    }

    @Test
    void recoversFromTwoLostMembersWhichFormNoSecondClusterWhenTheyReturn() {
        String identity = LAB.identity();
        try (var writer = new Writer(LAB)) {
            Concurrently.forEach(List.of("cp1", "cp3"), name -> LAB.host(name).powerCut());
            assertThat(fails("recover", "--confirm-dead", "cp1", "--yes")).contains("--confirm-dead cp1,cp3");

            succeeds("recover", "--confirm-dead", "cp1,cp3", "--yes");

            assertThat(LAB.members("cp2")).containsExactly("cp2");
            writer.assertNothingLost();
            Concurrently.forEach(List.of("cp1", "cp3"), name -> LAB.host(name).boot());
            for (String name : List.of("cp1", "cp3")) {
                String logs = "cat /var/log/pods/kube-system_etcd-*/etcd/*.log";
                Await.until(
                        name + " to learn that it is removed",
                        Cluster.PATIENCE,
                        () -> LAB.host(name).exec(logs).stdout().contains("permanently removed from the cluster"));
                assertThat(LAB.host(name)
                                .exec("curl -sf -m 5 127.0.0.1:2381/health")
                                .succeeded())
                        .isFalse();
            }
            LAB.cluster().apply();
            writer.assertNothingLost();
        }
        LAB.assertStandard();
        assertThat(LAB.identity()).isEqualTo(identity);
        assertThat(LAB.host("cp1").run("ls /var/lib/etcd/trueup-discarded-*")).contains("wal");
    }

    @Test
    void restoresOntoBlankHostsWhereverItIsKilled() throws IOException, GeneralSecurityException, InterruptedException {
        Path key = backUpTo(folder);
        String identity = LAB.identity();
        String secret = "secret-" + UUID.randomUUID();
        LAB.kubectl("create secret generic " + secret + " --from-literal=word=unspoken");
        LabHost worker = LAB.host("w1");
        String credentials = worker.run("readlink /var/lib/kubelet/pki/kubelet-client-current.pem");
        try (var writer = new Writer(LAB)) {
            List<String> saved = writer.acknowledged();
            Path archive = backup();
            assertThat(archive).hasParent(folder).hasExtension("age");
            Concurrently.forEach(CONTROL_PLANES, name -> LAB.host(name).wipe());

            Set<String> kills = LAB.killAtEveryBoundary(
                    RESTORE_STEP.asMatchPredicate(),
                    "restore",
                    archive.toString(),
                    "--identity",
                    key.toString(),
                    "--allow",
                    "restore");

            assertThat(kills).hasSize(10);
            writer.awaitWrites();
            assertThat(configMaps()).containsAll(saved);
        }
        LAB.assertStandard();
        assertThat(LAB.identity()).isEqualTo(identity);
        assertThat(LAB.kubectl("get secret " + secret + " -o jsonpath={.data.word} | base64 -d"))
                .isEqualTo("unspoken");
        assertThat(LAB.host("cp3").run(ETCD + """
                etcd kv/range "{\\"key\\": \\"$(printf /registry/secrets/default/%s | base64 -w 0)\\"}" |
                  sed 's/.*"value":"\\([^"]*\\).*/\\1/' | base64 -d | head -c 17""".formatted(secret))).isEqualTo("k8s:enc:secretbox");
        assertThat(worker.run("readlink /var/lib/kubelet/pki/kubelet-client-current.pem"))
                .isEqualTo(credentials);
        assertWorkerTakesNewPods();
    }

    @Test
    void restoresOverARunningClusterAndKeepsApplyOutMeanwhile() throws InterruptedException {
        try (var writer = new Writer(LAB)) {
            List<String> saved = writer.acknowledged();
            String[] restore = {"restore", backup().toString(), "--allow", "restore"};
            String later = "later-" + UUID.randomUUID();
            long revision = Long.parseLong(
                    LAB.kubectl("create configmap " + later + " -o jsonpath={.metadata.resourceVersion}"));
            try (Background run = Background.start(LAB.lab().trueup(restore))) {
                assertThat(run.awaitLine(line -> line.contains("done: stop the control plane")))
                        .isPresent();
                run.kill();
            }
            assertThat(fails("apply", "--yes")).contains("trueup restore has stopped it", "Nothing was changed");

            succeeds(restore);

            writer.awaitWrites();
            assertThat(configMaps()).containsAll(saved).doesNotContain(later);
            assertThat(Long.parseLong(
                            LAB.kubectl("create configmap " + later + " -o jsonpath={.metadata.resourceVersion}")))
                    .isGreaterThan(revision + 1_000_000);
        }
        LAB.assertStandard();
        for (String name : CONTROL_PLANES) {
            assertThat(LAB.host(name).run("ls /var/lib/etcd/trueup-discarded-*"))
                    .contains("wal");
        }
        assertWorkerTakesNewPods();
    }

    /** The kubelet learns of a new pod only through a watch that has resynced. */
    private static void assertWorkerTakesNewPods() {
        String pods = "-n kube-system %s pods -l k8s-app=kube-proxy --field-selector spec.nodeName=w1";
        LAB.kubectl(pods.formatted("delete") + " --timeout 120s");
        Await.until(
                "a new pod on w1",
                Cluster.PATIENCE,
                () -> LAB.kubectl(pods.formatted("get")).contains("Running"));
    }

    private static List<String> configMaps() {
        return List.of(LAB.kubectl("get configmaps -o jsonpath={.items[*].metadata.name}")
                .split(" ", -1));
    }

    private static List<JsonNode> members() {
        return Cluster.json(LAB.lab().trueup("status", "-o", "json").run())
                .path("etcd")
                .valueStream()
                .toList();
    }

    /** Has backups go there, encrypted for a new key, and returns that key's file. */
    private Path backUpTo(Path directory) throws IOException, GeneralSecurityException {
        KeyPair pair = new X25519KeyPairGenerator().generateKeyPair();
        LAB.lab()
                .editFile(file -> file.putObject("backup")
                        .put("directory", directory.toString())
                        .put("recipients", pair.getPublic().toString()));
        return Files.write(
                Files.createTempFile(folder, "key", ".txt"), pair.getPrivate().getEncoded());
    }

    private static Path usualFolder() {
        return LAB.lab().home().resolve(".local/state/trueup/backups/lab");
    }

    private static Path backup() {
        return Path.of(succeeds("backup").path("file").asString());
    }

    private static JsonNode succeeds(String... command) {
        Output output = LAB.lab()
                .trueup(Stream.concat(Stream.of(command), Stream.of("-o", "json"))
                        .toArray(String[]::new))
                .run();
        assertThat(output.exitCode()).as("%s", output.stderr()).isZero();
        return Cluster.json(output);
    }

    private static String fails(String... command) {
        Output output = LAB.lab().trueup(command).run();
        assertThat(output.exitCode()).as("%s", output.stderr()).isEqualTo(1);
        return output.stderr();
    }

    private Path resource(String name) throws IOException {
        try (InputStream in = Archive.class.getResourceAsStream(name)) {
            return Files.write(folder.resolve(name), Objects.requireNonNull(in).readAllBytes());
        }
    }
}
