package dev.trueup.parts;

import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.Names;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads and judges the certificates that hosts report. */
public final class Certificates {
    private Certificates() {}

    /** The first certificate of a PEM text; empty if it is damaged. */
    public static Optional<X509Certificate> parse(String pem) {
        try {
            return Optional.of((X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(pem.getBytes(StandardCharsets.US_ASCII))));
        } catch (CertificateException e) {
            return Optional.empty();
        }
    }

    public static Optional<X509Certificate> at(HostFacts host, String path) {
        return host.text(path).flatMap(Certificates::parse);
    }

    /** Those under /etc/kubernetes and in its kubeconfigs, by path. */
    public static Map<String, X509Certificate> held(HostFacts host) {
        Map<String, X509Certificate> held = new TreeMap<>();
        for (String path : host.filesUnder(Layout.CONFIG)) {
            if (path.endsWith(".crt")) {
                at(host, path).ifPresent(certificate -> held.put(path, certificate));
            } else if (path.endsWith(".conf")) {
                Kubeconfig.at(host, path)
                        .flatMap(Kubeconfig::client)
                        .ifPresent(certificate -> held.put(path, certificate));
            }
        }
        return held;
    }

    /** What makes a certificate useless now, if anything does. */
    public static Optional<String> flaw(X509Certificate certificate, X509Certificate authority, Instant now) {
        try {
            certificate.verify(authority.getPublicKey());
        } catch (GeneralSecurityException e) {
            return Optional.of("is not signed by its CA");
        }
        Instant end = certificate.getNotAfter().toInstant();
        return end.isAfter(now) ? Optional.empty() : Optional.of("expired at " + end);
    }

    /** The DNS names and IP addresses for which a certificate is valid. */
    public static Set<String> names(X509Certificate certificate) {
        try {
            Collection<List<?>> names = certificate.getSubjectAlternativeNames();
            return names == null
                    ? Set.of()
                    : names.stream()
                            .map(name -> Names.canonical(String.valueOf(name.get(1))))
                            .collect(Collectors.toSet());
        } catch (CertificateParsingException e) {
            return Set.of();
        }
    }

    /** A CA stays the same CA when it is reissued with the same key. */
    public static boolean sameAuthority(X509Certificate one, X509Certificate other) {
        return one.getPublicKey().equals(other.getPublicKey());
    }

    public static String pem(X509Certificate certificate) {
        try {
            String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded());
            return "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----\n";
        } catch (CertificateException e) {
            throw new IllegalStateException(e);
        }
    }
}
