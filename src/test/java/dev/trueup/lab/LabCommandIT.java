package dev.trueup.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Background;
import dev.trueup.it.support.TestLab;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lab commands, as a user runs them from the machine's own network. */
@Tag("long")
class LabCommandIT {
    /** Apart from the user's own lab, and fixed, so that a killed run is cleared. */
    private static final Path DIRECTORY = Path.of("/var/tmp/trueup-lab-command-it");

    @TempDir
    Path work;

    @BeforeEach
    @AfterEach
    void down() {
        trueup("lab", "down").run().orFail("take the lab down");
        assertThat(DIRECTORY).doesNotExist();
    }

    @Test
    void aKilledUpIsFinishedByTheNextAndDownRemovesItsFile() throws InterruptedException {
        String file = work.resolve("cluster.yaml").toString();
        try (Background first = Background.start(trueup("lab", "up", "-f", file))) {
            assertThat(first.awaitLine(line -> line.contains("preparing the busybox image")))
                    .isPresent();
            first.kill();
        }

        Output up = trueup("lab", "up", "-f", file).run();

        assertThat(up.orFail("start the lab")).contains("hello from w1", "lab down");
        assertThat(trueup("plan", "--detailed-exitcode", "-f", file).run().orFail("plan"))
                .contains("No changes");
        assertThat(trueup("lab", "kubectl", "get", "nodes").run().stdout()).containsPattern("w2 +Ready");

        assertThat(trueup("validate", "-f", file).run().stdout()).contains("3 hosts");
        assertThat(trueup("lab", "ssh", "w1", "uname", "-n").run().stdout()).isEqualTo("w1\n");
        assertThat(trueup("lab", "ssh", "w1", "exit 7").run().exitCode()).isEqualTo(7);
        assertThat(trueup("lab", "run", "ip", "-brief", "address").run().stdout())
                .contains("10.77.0.1/24");
        down();
        assertThat(work).isEmptyDirectory();
    }

    private static Program trueup(String... arguments) {
        return Program.of(TestLab.trueupCommand(), arguments)
                .env(Map.of("TRUEUP_LAB_DIR", DIRECTORY, "TRUEUP_LAB_SOURCE", "packages"));
    }
}
