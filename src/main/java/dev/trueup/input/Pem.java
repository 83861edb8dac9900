package dev.trueup.input;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads CA certificates: PEM text, or {file: PATH}. Only the certificates are kept, so no key can travel with them. */
final class Pem {
    private static final int MAX_KIBIBYTES = 512;
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\\s]*+)-----END CERTIFICATE-----");

    private Pem() {}

    static String read(Node node, Surroundings surroundings) {
        String text = surroundings
                .namedFile(node)
                .map(file -> TextFile.read(file, node.position()))
                .orElseGet(() -> node.asScalar().text());
        if (text.length() > MAX_KIBIBYTES << 10) {
            throw new BadInput(node.position(), "is larger than the limit of " + MAX_KIBIBYTES + " KiB");
        }
        if (text.contains("PRIVATE KEY-----")) {
            throw new BadInput(node.position(), "holds a private key; give the certificates alone");
        }
        List<String> bodies = CERTIFICATE
                .matcher(text)
                .results()
                .map(found -> found.group(1).replaceAll("\\s", ""))
                .toList();
        if (bodies.isEmpty()) {
            throw new BadInput(node.position(), "must be PEM certificates, as text or as {file: PATH}");
        }
        if (bodies.size() != text.split("-----BEGIN ", -1).length - 1
                || !bodies.stream().allMatch(Pem::isCertificate)) {
            throw new BadInput(node.position(), "holds a damaged certificate");
        }
        return bodies.stream()
                .map(body -> "-----BEGIN CERTIFICATE-----\n" + body.replaceAll(".{1,64}", "$0\n")
                        + "-----END CERTIFICATE-----\n")
                .collect(Collectors.joining());
    }

    private static boolean isCertificate(String base64) {
        try {
            CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(Base64.getDecoder().decode(base64)));
            return true;
        } catch (CertificateException | IllegalArgumentException e) {
            return false;
        }
    }
}
