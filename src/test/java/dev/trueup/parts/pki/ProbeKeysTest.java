package dev.trueup.parts.pki;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.remote.Script;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real probe over a key with a line of base64 that begins like a path. */
class ProbeKeysTest {
    @Test
    void everyKeysPublicHalfIsReportedUnderItsPath(@TempDir Path folder) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        KeyPair pair;
        String body;
        do {
            pair = generator.generateKeyPair();
            body = Base64.getEncoder().encodeToString(pair.getPublic().getEncoded());
        } while (body.charAt(64) != '/');
        String secret = Base64.getMimeEncoder(64, new byte[] {'\n'})
                .encodeToString(pair.getPrivate().getEncoded());
        Files.writeString(
                folder.resolve("sound.key"),
                "-----BEGIN PRIVATE KEY-----\n" + secret + "\n-----END PRIVATE KEY-----\n");
        Files.writeString(folder.resolve("empty.key"), "");
        String script = Script.of(PkiPart.class, "probe-keys").body().replace("/etc/kubernetes/pki", folder.toString());

        Process shell = new ProcessBuilder("sh", "-euc", script).start();

        assertThat(shell.inputReader(StandardCharsets.UTF_8).lines())
                .containsExactly("reading\tpublic-key " + folder.resolve("sound.key") + "\t" + body);
    }
}
