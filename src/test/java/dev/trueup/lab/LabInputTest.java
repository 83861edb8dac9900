package dev.trueup.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the lab refuses before it touches the machine. */
class LabInputTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"/", "/tmp/..", "relative", "/with space", "/a,upperdir=/b", "/a:b"})
    void refusesADirectoryThatMountOptionsCannotHold(String path) {
        assertThatThrownBy(() -> LabSettings.from(Map.of("TRUEUP_LAB_DIR", path), _ -> {}))
                .isInstanceOf(LabException.class)
                .hasMessageStartingWith("TRUEUP_LAB_DIR must be");
    }

    @Test
    void emptySettingsMeanTheDefaults() {
        LabSettings settings = LabSettings.from(Map.of("TRUEUP_LAB_DIR", "", "TRUEUP_LAB_SOURCE", ""), _ -> {});

        assertThat(settings.directory()).isEqualTo(Path.of("/var/lib/trueup-lab"));
        assertThat(settings.source()).isEmpty();
    }

    @Test
    void refusesAnUnknownSource() {
        assertThatThrownBy(() -> LabSettings.from(Map.of("TRUEUP_LAB_SOURCE", "conda"), _ -> {}))
                .hasMessage("TRUEUP_LAB_SOURCE must be official or packages, not 'conda'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "a/b", "-f", "Upper"})
    void refusesAHostNameThatIsNoPlainWord(String name) {
        assertThatThrownBy(() -> HostOptions.worker(name)).isInstanceOf(LabException.class);
    }

    @Test
    void neverReplacesTheUsersFileOrALink() throws IOException {
        Path own = Files.writeString(directory.resolve("cluster.yaml"), "name: production\n");
        Path link = Files.createSymbolicLink(directory.resolve("link.yaml"), directory.resolve("missing"));

        for (Path file : List.of(own, link, directory)) {
            assertThatThrownBy(() -> LabClusterFile.requireReplaceable(file)).hasMessageContaining("is not the lab's");
        }
    }

    @Test
    void cgroupV1AloneForcesSystemdsLegacyMode() {
        assertThat(ContainerConfig.render("id", "host", directory, -1, false)).contains("LEGACY_FORCE");
        assertThat(ContainerConfig.render("id", "host", directory, -1, true)).doesNotContain("LEGACY_FORCE");
    }

    @Test
    void aHostGetsNoCapabilityThatTheMachineLacksOrThatActsOnIt() {
        long withoutSysResource = ~(1L << 24);

        assertThat(ContainerConfig.render("id", "host", directory, withoutSysResource, true))
                .contains("CAP_NET_ADMIN", "CAP_SYS_ADMIN")
                .doesNotContain("CAP_SYS_RESOURCE", "CAP_SYS_TIME", "CAP_SYS_MODULE");
    }
}
