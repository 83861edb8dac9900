package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.spec.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigFileTest {
    private static final Kubeconfig OURS =
            new Kubeconfig("no", "https://192.0.2.1:6443", "api.demo", "Q0E=", "Q0VSVA==", new Secret("S0VZ"));

    @TempDir
    Path dir;

    @Test
    void writesAgainButReplacesOtherContentOnlyWithForce() throws IOException {
        Path file = Files.writeString(dir.resolve("config"), "mine");

        assertThatThrownBy(() -> new KubeconfigFile(file, false).write(OURS)).hasMessageContaining("--force");
        assertThat(file).hasContent("mine");

        new KubeconfigFile(file, true).write(OURS);
        new KubeconfigFile(file, false).write(OURS);
        assertThat(file).content().contains("current-context: \"no\"", "name: \"no-admin\"");
    }

    @Test
    void aMergeLeavesAFileAloneThatIsNotText() throws IOException {
        byte[] bytes = {'a', ':', ' ', (byte) 0xff};
        Path file = Files.write(dir.resolve("config"), bytes);

        assertThatThrownBy(() -> new KubeconfigFile(file, true).merge(OURS)).hasMessageContaining("UTF-8");
        assertThat(file).hasBinaryContent(bytes);
    }

    @Test
    void theUsersOwnIsTheFirstThatKubectlReads() {
        assertThat(KubeconfigFile.usersOwn(Map.of("KUBECONFIG", ":/a:/b"))).hasToString("/a");
        assertThat(KubeconfigFile.usersOwn(Map.of("KUBECONFIG", "", "HOME", "/h")))
                .hasToString("/h/.kube/config");
    }
}
