package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunLogTest {
    private static final Script SCRIPT = new Script("join", "echo the-body", Map.of("node", "w1"), Map.of(), false);

    @TempDir
    Path folder;

    @Test
    void recordsCommandsAsTheyGoAndEachBodyOnce() throws IOException {
        try (RunLog log = open(folder)) {
            log.started("w1", "read", SCRIPT).ended(new Result(3, "said\n", "complained\n"));
            log.started("w2", "change", SCRIPT);

            assertThat(Files.readString(log.path()))
                    .containsSubsequence(
                            "#1 w1 read join",
                            "node=w1",
                            "exit 3 after",
                            "said",
                            "complained",
                            "#2 w2 change join",
                            "as in #1")
                    .containsOnlyOnce("the-body");
            assertThat(Files.getPosixFilePermissions(log.path()))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void keepsSecretsOut() throws IOException {
        try (RunLog log = open(folder)) {
            Script script = SCRIPT.with("word", new Secret("open\nsesame")).withSecretOutput();
            log.started("w1", "read", script).ended(new Result(0, "kubeconfig", "bad: open\nsesame"));
            log.note("again open\nsesame");

            assertThat(Files.readString(log.path()))
                    .contains("word=********", "bad: ")
                    .doesNotContain("sesame", "kubeconfig");
        }
    }

    @Test
    void removesOnlyItsOwnOldLogs() throws IOException {
        Path foreign = Files.createFile(folder.resolve("notes.log"));
        for (int i = 10; i < 70; i++) {
            Files.createFile(folder.resolve("trueup-20200101T0000000" + i + "Z-plan-1.log"));
        }

        try (RunLog log = open(folder);
                Stream<Path> files = Files.list(folder)) {
            assertThat(files.toList())
                    .hasSize(51)
                    .contains(foreign, log.path())
                    .doesNotContain(folder.resolve("trueup-20200101T000000010Z-plan-1.log"));
        }
    }

    @Test
    void fallsBackWhenItsFolderCannotBeMade() throws IOException {
        Path blocked = Files.createFile(folder.resolve("file")).resolve("logs");

        try (RunLog log = open(blocked, folder)) {
            assertThat(log.path()).hasParent(folder);
        }
    }

    private static RunLog open(Path... folders) {
        return RunLog.open("apply", new Masker(), List.of(folders));
    }
}
