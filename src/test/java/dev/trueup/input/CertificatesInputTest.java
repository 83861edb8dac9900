package dev.trueup.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.parts.pki.Issued;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class CertificatesInputTest {
    private static final Instant END = Instant.parse("2040-01-01T00:00:00Z");
    private static final Issued CA = Issued.authority("own", END);

    @ParameterizedTest
    @CsvSource({"10m, PT10M", "1h30m, PT1H30M", "2w 1d, PT360H", "0s, PT0S"})
    void durationsHaveUnits(String text, Duration duration) {
        assertThat(Samples.spec(Samples.MINIMAL + "certificates: {renewBefore: " + text + "}")
                        .certificates()
                        .renewBefore())
                .isEqualTo(duration);
    }

    @ParameterizedTest
    @CsvSource({
        "30, must be a duration",
        "-1d, must be a duration",
        "1.5h, must be a duration",
        "1M, must be a duration",
        "99999999999d, must be a duration",
        "999999999y, limit of 100 years",
        "59s, at least 1m",
        "10m, last third of their life"
    })
    void aBadValidityIsNamed(String text, String message) {
        assertThat(Samples.problems(Samples.MINIMAL + "certificates: {validity: " + text + "}"))
                .singleElement()
                .asString()
                .contains("c.yaml:7", message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"genrsa -traditional 2048", "genrsa 2048", "ecparam -name prime256v1 -genkey"})
    void theKeysThatOpensslMakesAreRead(String generator, @TempDir Path folder) throws Exception {
        String script = "openssl " + generator + " >key && openssl req -x509 -key key -subj /CN=own"
                + " -addext basicConstraints=CA:TRUE -config /dev/null >crt";
        assertThat(new ProcessBuilder("sh", "-c", script)
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();

        ClusterSpec spec = Samples.spec(Samples.MINIMAL
                + "certificates: {ca: {certificate: {file: %s/crt}, key: {file: %<s/key}}}".formatted(folder));

        assertThat(spec.secrets())
                .singleElement()
                .extracting(Secret::reveal)
                .asString()
                .endsWith("PRIVATE KEY-----\n");
    }

    @Test
    void aCaThatCouldNotSignIsRefusedWithoutShowingItsKey() {
        Issued leaf = CA.sign("CN=leaf", END);
        assertRefused(Map.of("certificate", CA.pem()), "is required with a certificate");
        assertRefused(Map.of("key", CA.keyPem()), "is required with a key");
        assertRefused(Map.of("certificate", CA.pem(), "key", leaf.keyPem()), "does not belong to");
        assertRefused(Map.of("certificate", leaf.pem(), "key", leaf.keyPem()), "is not a CA's");
        assertRefused(Map.of("certificate", CA.pem() + leaf.pem(), "key", CA.keyPem()), "own certificate alone");
        assertRefused(Map.of("certificate", CA.pem(), "key", CA.pem()), "must be one PEM private key");
        assertRefused(Map.of("certificate", CA.pem(), "key", CA.keyPem().replace("\nM", "\nA")), "is damaged");
        assertRefused(Map.of("certificate", CA.pem(), "key", CA.keyPem().replace("\nM", "\n")), "is damaged");
        assertRefused(
                Map.of("certificate", CA.pem(), "key", CA.keyPem().replace("PRIV", "ENCRYPTED PRIV")), "passphrase");
    }

    private static void assertRefused(Map<String, String> ca, String message) {
        String file = Samples.MINIMAL + "certificates: " + JsonMapper.shared().writeValueAsString(Map.of("ca", ca));
        assertThat(Samples.problems(file))
                .singleElement()
                .asString()
                .contains(message)
                .doesNotContain(CA.keyPem().lines().toList().get(2));
    }
}
