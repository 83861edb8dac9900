package dev.trueup.parts.pki;

import dev.trueup.parts.Certificates;
import dev.trueup.spec.Names;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A real certificate with its key. */
public record Issued(X509Certificate certificate, KeyPair keys) {
    public static Issued authority(String name, Instant end) {
        KeyPair keys = newKeys();
        X500Name subject = new X500Name("CN=" + name);
        return issue(subject, keys, subject, keys, end, List.of());
    }

    public Issued sign(String subject, Instant end, String... names) {
        X500Name issuer =
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        return issue(issuer, keys, new X500Name(subject), newKeys(), end, List.of(names));
    }

    public String pem() {
        return Certificates.pem(certificate);
    }

    /** In PKCS #8. */
    public String keyPem() {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'})
                .encodeToString(keys.getPrivate().getEncoded());
        return "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n";
    }

    static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static GeneralNames alternatives(List<String> names) {
        return new GeneralNames(names.stream()
                .map(name -> new GeneralName(Names.isAddress(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .toArray(GeneralName[]::new));
    }

    private static Issued issue(
            X500Name issuer, KeyPair signer, X500Name subject, KeyPair keys, Instant end, List<String> names) {
        try {
            Instant start = Collections.min(List.of(Instant.now(), end)).minus(Duration.ofDays(365));
            var builder = new JcaX509v3CertificateBuilder(
                    issuer, BigInteger.ONE, Date.from(start), Date.from(end), subject, keys.getPublic());
            builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer.equals(subject)));
            if (!names.isEmpty()) {
                builder.addExtension(Extension.subjectAlternativeName, false, alternatives(names));
            }
            var signed = builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer.getPrivate()));
            return new Issued(new JcaX509CertificateConverter().getCertificate(signed), keys);
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }
}
