package dev.trueup.parts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.workflow.Seen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts around a component that works unless its file says "bad". */
class TrialTest {
    private static final List<String> FILES = List.of("/etc/main", "/etc/extra");

    @TempDir
    private Path root;

    private Result trial(String release, boolean inForce, String writes) throws Exception {
        String component = """
                load() { ! grep -q bad /etc/main; }
                explain() { echo "it read $(cat /etc/main)"; }
                """;
        Script script = new Script("test", component + writes + "\n", Map.of(), Map.of(), false);
        return new LocalShell(root)
                .run(new Trial(Seen.spec("kubernetes: " + release), "thing", FILES, inForce).around(script));
    }

    @BeforeEach
    void somebodyElsesFileWorks() throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("etc")).resolve("main"), "theirs");
    }

    @Test
    void aFailureBringsBackTheFilesAndWhoseTheyAre() throws Exception {
        Result result = trial("1.33.4", true, "put /etc/main bad 022; put /etc/extra new 022");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stdout()).contains("it read bad", "restored, and it runs again");
        assertThat(root.resolve("etc/main")).hasContent("theirs");
        assertThat(root.resolve("etc/extra")).doesNotExist();
        assertThat(root.resolve("var/lib/trueup/v1/installed")).isEmptyFile();
    }

    @Test
    void theTrialAfterAKilledOneRestoresWhatLastWorked() throws Exception {
        assertThat(trial("1.33.4", true, "put /etc/main good 022; put /etc/extra secret 077")
                        .exitCode())
                .isZero();
        trial("1.33.4", true, "put /etc/main bad 022; release /etc/extra; kill -KILL $$");

        assertThat(trial("1.33.4", false, "").stdout()).contains("restored, and it runs again");
        assertThat(root.resolve("etc/main")).hasContent("good");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(root.resolve("etc/extra"))))
                .isEqualTo("rw-------");
        assertThat(root.resolve("var/lib/trueup/v1/installed")).content().contains("/etc/extra");
    }

    @Test
    void theFilesOfAnotherReleaseAreNotRestored() throws Exception {
        trial("1.33.4", true, "");

        assertThat(trial("1.34.3", false, "put /etc/main bad 022").stdout())
                .contains("did not come back")
                .doesNotContain("restored");
    }
}
