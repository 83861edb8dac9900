package dev.trueup.parts.pki;

import dev.trueup.facts.HostFacts;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Optional;

/** Judges the private keys on a host by their public halves; the keys themselves never leave it. */
record KeyPairs(HostFacts host) {
    /** Why the key at a path cannot be used, if it cannot. */
    Optional<String> flaw(String path) {
        if (!host.has(path)) {
            return Optional.of(path + " is missing");
        }
        boolean readable = canJudge()
                ? publicHalf(path).isPresent()
                : host.file(path).filter(file -> file.size() > 0).isPresent();
        return readable ? Optional.empty() : Optional.of(path + " is damaged");
    }

    /** The same, for the key that belongs to a certificate. */
    Optional<String> flaw(String path, X509Certificate certificate) {
        String expected = publicHalf(certificate);
        return flaw(path)
                .or(() -> publicHalf(path)
                        .filter(found -> !found.equals(expected))
                        .map(_ -> path + " does not belong to its certificate"));
    }

    /** In base64, as the body of a PEM file has it. */
    Optional<String> publicHalf(String path) {
        return host.reading("public-key " + path).filter(text -> !text.isEmpty());
    }

    static String publicHalf(X509Certificate certificate) {
        return Base64.getEncoder().encodeToString(certificate.getPublicKey().getEncoded());
    }

    private boolean canJudge() {
        return host.program("openssl").isPresent();
    }
}
