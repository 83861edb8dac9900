package dev.trueup.workflow.backup;

import static dev.trueup.workflow.ScriptedFleet.printing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Quiet;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.schema.Covers;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.ScriptedFleet;
import dev.trueup.workflow.SeenMembers;
import dev.trueup.workflow.model.Pki;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiverTest {
    private static final String STATUS = "{\"header\": {\"revision\": \"77\"}, \"version\": \"3.5.16\"}";

    @TempDir
    Path state;

    private final SeenMembers seen = new SeenMembers(3).inQuorum("", 2, 1, 3);
    private final Set<String> missing = new HashSet<>(Set.of(ApiServerFiles.ENCRYPTION));
    private final Set<String> down = new HashSet<>();
    private final List<String> snapshot = new ArrayList<>(ArchiveTest.gatewayLines(new byte[4096]));
    private final ScriptedFleet fleet = new ScriptedFleet(this::answer);

    @Test
    void takesTheLeadersSnapshotOrElseAnothers() throws IOException {
        Archiver.Taken taken = take("");

        assertThat(taken.member()).isEqualTo("cp2");
        assertThat(taken.file()).hasParent(state.resolve("backups/demo"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(taken.file())))
                .isEqualTo("rw-------");
        Archive archive = Archive.verify(taken.file(), Optional.empty());
        assertThat(archive.manifest().revision()).isEqualTo(77);
        assertThat(archive.files()).containsKeys(Layout.key("ca"), Layout.key("sa"), Layout.key("etcd/ca"));

        down.add("cp2");
        assertThat(take("backup: {directory: '" + state.resolve("other") + "'}").member())
                .isEqualTo("cp1");
    }

    @Test
    void asksAnExternalEtcdFromAControlPlane() {
        missing.addAll(SharedFiles.ETCD);
        Archiver.Taken taken = take(
                "etcd: {external: {endpoints: ['https://192.0.2.9:2379'], caFile: /e/ca, certFile: /e/crt, keyFile: /e/key}}");

        assertThat(taken.member()).isEqualTo("https://192.0.2.9:2379");
        assertThat(fleet.calls).allMatch(call -> call.startsWith("cp1 "));
    }

    @Test
    void leavesNoFileIfAKeyOrTheEndOfTheSnapshotIsMissing() throws IOException {
        snapshot.removeLast();
        assertThatThrownBy(() -> take("")).isInstanceOf(Failure.class).hasMessageContaining("was not written");
        missing.add(Layout.key("sa"));
        assertThatThrownBy(() -> take("")).hasMessageContaining("cp1 lacks " + Layout.key("sa"));
        assertThat(names(state.resolve("backups/demo"))).isEmpty();
    }

    @Test
    void takesOneBackupARunAndPrunesOnlyThisClustersAutomaticOnes() throws IOException {
        ClusterSpec spec = SeenMembers.spec("backup: {keep: 2}", 1, 2, 3);
        BackupFolder folder = BackupFolder.of(
                spec, state, Certificates.parse(Pki.certificate("ca")).orElseThrow());
        String oldest = folder.prefix() + "20200101T000000Z-auto.tar.gz.age";
        List<String> kept = List.of(
                folder.prefix() + "20210101T000000Z-auto.tar.gz",
                folder.prefix() + "20190101T000000Z.tar.gz",
                folder.prefix() + "20190101T000000Z-auto.tar.gz.keep",
                "demo-00000000-20190101T000000Z-auto.tar.gz");
        Files.createDirectories(folder.path());
        for (String name : Stream.concat(kept.stream(), Stream.of(oldest, "." + folder.prefix() + "1.part"))
                .toList()) {
            Files.createFile(folder.path().resolve(name));
        }
        Archiver archiver = archiver();
        Situation situation = Situation.of(spec, seen.facts(spec)).orElseThrow();

        archiver.before(situation).run(new StepContext(fleet));
        archiver.before(situation).run(new StepContext(fleet));

        assertThat(fleet.calls).containsOnlyOnce("cp1 read-files");
        String taken = archiver.automatic().orElseThrow().file().getFileName().toString();
        assertThat(names(folder.path())).hasSize(5).containsAll(kept).contains(taken);
    }

    /** The setting reaches no host, so scripted ones show all that it does. */
    @Test
    @Covers("backup.keep")
    void keepsAsManyAsTheFileSaysOrElseTen() throws IOException {
        assertThat(leftOfTwelve("backup: {keep: 11}")).isEqualTo(11);
        assertThat(leftOfTwelve("backup: {keep: 1}")).isEqualTo(1);
        assertThat(leftOfTwelve("")).isEqualTo(10);
    }

    @Test
    void aFolderThatCannotBeMadeFailsTheCheckBeforeAnyChange() throws IOException {
        ClusterSpec spec =
                SeenMembers.spec("backup: {directory: '" + Files.createFile(state.resolve("file")) + "/below'}", 1);
        Step step = archiver().before(Situation.of(spec, seen.facts(spec)).orElseThrow());
        assertThatThrownBy(() -> step.check(fleet)).hasMessageContaining("is not a writable directory");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "keep: 0",
                "recipients: age1short",
                "recipients: AGE-SECRET-KEY-1QQQ",
                "recipients: 'ssh-ed25519 AAAA'",
                "recipients: '1'",
                "recipients: é1ä"
            })
    void badSettingsAreRefusedWithoutBeingQuoted(String setting) {
        assertThatThrownBy(() -> SeenMembers.spec("backup: {" + setting + "}", 1))
                .hasMessageContaining("backup." + setting.split(":", 2)[0])
                .hasMessageNotContaining("SECRET-KEY");
    }

    private int leftOfTwelve(String more) throws IOException {
        ClusterSpec spec = SeenMembers.spec(more, 1, 2, 3);
        BackupFolder folder = BackupFolder.of(
                spec, state, Certificates.parse(Pki.certificate("ca")).orElseThrow());
        Files.createDirectories(folder.path());
        for (int second = 0; second < 11; second++) {
            Files.writeString(folder.file(Instant.ofEpochSecond(second), true, false), "");
        }
        Archiver archiver = archiver();
        archiver.before(Situation.of(spec, seen.facts(spec)).orElseThrow()).run(new StepContext(fleet));
        int left = names(folder.path()).size();
        Files.delete(archiver.automatic().orElseThrow().file());
        return left;
    }

    private Archiver.Taken take(String more) {
        ClusterSpec spec = SeenMembers.spec(more, 1, 2, 3);
        return archiver().take(spec, seen.facts(spec), Optional.empty());
    }

    private Archiver archiver() {
        return new Archiver(fleet, state, Quiet.EVENTS);
    }

    private Result answer(String host, Script script) {
        if (script.name().equals("read-files")) {
            return printing(script.variables()
                    .getOrDefault("paths", "")
                    .lines()
                    .filter(path -> !missing.contains(path))
                    .map(path -> "a2V5 " + path + "\n")
                    .collect(Collectors.joining()));
        }
        if (down.contains(host)) {
            return new Result(7, "", "refused");
        }
        return printing("status".equals(script.variables().get("request")) ? STATUS : String.join("\n", snapshot));
    }

    private static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
