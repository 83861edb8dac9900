package dev.trueup.parts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.remote.Script;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the shell functions that edit dnf.conf. */
class DnfProxyTest {
    private static final String OWN = "[main]\ngpgcheck=1\nproxy=http://own.test\n\n[extras]\nenabled=0\n";

    @TempDir
    Path folder;

    @Test
    void theProxyEndsMainAndLeavesNoTrace() throws IOException, InterruptedException {
        Path conf = Files.writeString(folder.resolve("dnf.conf"), OWN);
        Files.setPosixFilePermissions(conf, PosixFilePermissions.fromString("rw-r-----"));

        assertThat(set(conf, "http://first.test")).isEqualTo("http://first.test\n640\n");
        assertThat(set(conf, "http://me:p%5C&@second.test")).isEqualTo("http://me:p%5C&@second.test\n600\n");
        assertThat(Files.readString(conf)).contains("@second.test\n[extras]").doesNotContain("first.test");

        assertThat(set(conf, "")).isEqualTo("640\n");
        assertThat(conf).hasContent(OWN);
    }

    /** Returns the proxy that is then read back, and the file's mode. */
    private static String set(Path conf, String url) throws IOException, InterruptedException {
        String script = Script.of(Scripts.class, "dnf-proxy").body()
                + "dnf_conf=$0; set_dnf_proxy \"$1\"; dnf_proxy; stat -c %a \"$0\"";
        Process shell = new ProcessBuilder("sh", "-euc", script, conf.toString(), url)
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(shell.waitFor()).as(output).isZero();
        return output;
    }
}
