package dev.trueup.parts.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.LocalShell;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Script;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts that write and read the API server's keys. */
class EncryptionScriptsTest {
    @TempDir
    private Path root;

    private Path file() {
        return new LocalShell(root).path(ApiServerFiles.ENCRYPTION);
    }

    /** Returns the keys in the order of the file. */
    private List<String> put(String... stage) throws Exception {
        Script script = Scripts.owning(EncryptionStage.withKeys(Script.of(EncryptionStage.class, "put-encryption")));
        assertThat(new LocalShell(root)
                        .run(script.with("stage", List.of(stage)))
                        .exitCode())
                .isZero();
        return Yaml.read(Files.readString(file())).findValuesAsString("secret");
    }

    private String probe() throws Exception {
        return new LocalShell(root).run(EncryptionStage.probe()).stdout();
    }

    @Test
    void aKeyIsMadeOnceAndKeptAsideWhenItIsDropped() throws Exception {
        String old = put("secrets identity secretbox:k.1").getFirst();
        List<String> both = put("configmaps identity aescbc:k.1", "secrets secretbox:k.1 aescbc:k.1");

        assertThat(Base64.getDecoder().decode(old)).hasSize(32);
        assertThat(both)
                .containsExactly(both.getFirst(), old, both.getFirst())
                .first()
                .isNotEqualTo(old);
        assertThat(probe())
                .isEqualTo(
                        "reading\tencryption\tconfigmaps identity aescbc:k.1\nreading\tencryption\tsecrets secretbox:k.1 aescbc:k.1\n");
        assertThat(put("secrets aescbc:k.1")).containsExactly(both.getFirst());
        assertThat(root.resolve("etc/kubernetes/trueup-discarded"))
                .isDirectoryRecursivelyContaining(path ->
                        Files.isRegularFile(path) && contentOf(path.toFile()).contains(old));
    }

    @Test
    void anEditIsReportedWithoutItsText() throws Exception {
        put("secrets secretbox:one");
        Files.writeString(file(), Files.readString(file()) + "  - aescbc: {keys: [{name: mine, secret: hunter2}]}\n");

        assertThat(probe()).contains("encryption-edited").doesNotContain("hunter2");
    }
}
