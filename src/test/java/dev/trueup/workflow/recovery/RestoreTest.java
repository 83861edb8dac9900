package dev.trueup.workflow.recovery;

import static dev.trueup.workflow.recovery.Plans.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Plan;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.RebuildIntent;
import dev.trueup.parts.restore.RestoreGuardPart;
import dev.trueup.remote.Result;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Secret;
import dev.trueup.workflow.Planner;
import dev.trueup.workflow.ScriptedFleet;
import dev.trueup.workflow.Seen;
import dev.trueup.workflow.SeenMembers;
import dev.trueup.workflow.backup.Archive;
import dev.trueup.workflow.backup.Manifest;
import dev.trueup.workflow.backup.SharedFiles;
import dev.trueup.workflow.model.Pki;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestoreTest {
    private static final ClusterSpec SPEC = SeenMembers.spec("", 1, 2, 3);

    private final SeenMembers seen = new SeenMembers(3);
    private final Map<String, Secret> files = new HashMap<>();
    private final Map<String, String> settings =
            new HashMap<>(Map.of("kubernetes", "1.33.4", "etcd.imageTag", "3.5.x"));
    private String cluster = "demo";

    @BeforeEach
    void fillTheArchive() {
        Stream.concat(Stream.of(Layout.CA), SharedFiles.ETCD.stream())
                .forEach(path -> put(path, Pki.certificate("ca")));
    }

    @Test
    void theSnapshotIsUnpackedBeforeAnythingIsStopped() {
        seen.blank(1);
        seen.withoutQuorum(2);
        seen.blank(3);
        assertThat(problems(plan())).isEmpty();
        assertThat(Plans.titles(plan()))
                .containsExactly(
                        "cp2: unpack the snapshot",
                        "cluster: stop the control plane",
                        "cluster: put the keys in place",
                        "cluster: replace the data of etcd");
    }

    @Test
    void aSnapshotThatDoesNotUnpackLeavesTheClusterAlone() {
        seen.inQuorum("", 1, 2, 3);
        var fleet =
                new ScriptedFleet((_, script) -> new Result(script.name().equals("unpack-snapshot") ? 1 : 0, "", ""));
        assertThatThrownBy(() -> Plans.run(plan(), fleet)).isInstanceOf(Failure.class);
        assertThat(fleet.calls).containsExactly("cp1 receive-snapshot", "cp1 unpack-snapshot");
    }

    @Test
    void aBlankHostGetsItsProgramsFirstAndSilentOnesMustBeNamed() {
        seen.blank(2);
        assertThat(problems(plan("cp3"))).contains("--confirm-dead cp1,cp3");
        assertThat(problems(plan("cp1", "cp3"))).isEmpty();
        assertThat(Plans.titles(plan("cp1", "cp3"))).startsWith("cp2: install the programs");
    }

    @Test
    void anArchiveThatDoesNotFitIsRefused() {
        seen.inQuorum("", 1, 2, 3);
        settings.putAll(Map.of("kubernetes", "1.32.3", "network.pods", "10.1.0.0/16", "etcd.imageTag", "3.6.x"));
        put("/etc/cron.d/job", "text");
        assertThat(problems(plan()))
                .contains(
                        "kubernetes to be 1.32.3",
                        "network.pods to be 10.1.0.0/16",
                        "etcd.imageTag to be 3.6.x",
                        "/etc/cron.d/job");
        files.remove(Layout.key("etcd/ca"));
        assertThat(problems(plan())).contains("lacks the cluster's CA or etcd's");
        cluster = "other";
        assertThat(problems(plan())).isEqualTo("cluster: the backup is of another cluster, named other");
    }

    @Test
    void soIsOneOfANamesakeWithAnotherCa() throws IOException {
        seen.inQuorum("", 1, 2, 3);
        try (InputStream other = RestoreTest.class.getResourceAsStream("other-ca.crt")) {
            put(Layout.CA, new String(Objects.requireNonNull(other).readAllBytes(), StandardCharsets.US_ASCII));
        }
        assertThat(problems(plan())).contains("cp1: has another CA than the backup");
    }

    @Test
    void aLaterRestoreOfAnOlderBackupStillRaisesTheRevision() {
        long first = 5000 + Restore.bump(5000, Seen.NOW);
        long second = 100 + Restore.bump(100, Seen.NOW.plusSeconds(60));
        assertThat(second).isGreaterThan(first + 500_000);
        assertThat(Restore.bump(second, Instant.EPOCH)).isEqualTo(1_000_000_000);
    }

    @Test
    void soDoesRepeatingTheRestoreOfABackupThatFollowedOne() {
        long saved = 5000 + Restore.bump(5000, Seen.NOW);
        long first = saved + Restore.bump(saved, Seen.NOW.plusSeconds(60));
        long second = saved + Restore.bump(saved, Seen.NOW.plusSeconds(120));
        assertThat(first).isGreaterThan(saved + 500_000);
        assertThat(second).isGreaterThan(first + 500_000);
    }

    @Test
    void aHostThatHasNeverHeldDataIsReadiedEvenIfItHasThePrograms() {
        seen.blank(2).program("/usr/bin/kubeadm", "1.33.4").running("containerd", "/usr/bin/containerd");
        assertThat(Plans.titles(plan("cp1", "cp3"))).startsWith("cp2: install the programs");
    }

    @Test
    void applyRefusesWhileTheNoteIsOnAnyHost() {
        seen.inQuorum("", 1, 2);
        seen.blank(3).file(RebuildIntent.PATH, RebuildIntent.RESTORE.text());
        Plan plan = new Planner(SPEC, List.of(new RestoreGuardPart())).plan(seen.facts(SPEC));
        assertThat(problems(plan)).contains("cp3: trueup restore has stopped it");
    }

    private void put(String path, String text) {
        files.put(path, new Secret(Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.US_ASCII))));
    }

    private Plan plan(String... dead) {
        var archive =
                new Archive(Path.of("a"), List.of(), new Manifest(cluster, Seen.NOW, 7, settings), files, 4128, "0");
        return new Restore(SPEC, archive, Set.of(dead)).plan(seen.facts(SPEC), _ -> _ -> {}, Seen.NOW);
    }
}
