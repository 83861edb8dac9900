package dev.trueup.parts;

import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.Names;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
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
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/** Reads and judges the certificates that hosts report. */
public final class Certificates {
    /** The kubeconfigs that kubeadm makes for a control plane. */
    public static final List<String> KUBECONFIGS = Stream.of(
                    "admin", "super-admin", "kubelet", "controller-manager", "scheduler")
            .map(name -> Layout.CONFIG + "/" + name + ".conf")
            .toList();

    /** Starts the readings that list the blocks of each PEM file under /etc/kubernetes. */
    private static final String FOUND = "pem ";

    private static final Set<String> KUBEADM_ISSUERS = Set.of("CN=kubernetes", "CN=etcd-ca", "CN=front-proxy-ca");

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

    /** The same for the base64 between a PEM block's first line and its last. */
    public static Optional<X509Certificate> decode(String base64) {
        return parse(armoured(base64));
    }

    public static Optional<X509Certificate> at(HostFacts host, String path) {
        return host.text(path).flatMap(Certificates::parse);
    }

    /** Those in kubeadm's files, and any other under /etc/kubernetes that names one of its CAs as the issuer. */
    public static Map<String, X509Certificate> held(HostFacts host) {
        Map<String, X509Certificate> held = new TreeMap<>();
        Optional<X500Principal> clusterCa = at(host, Layout.CA).map(X509Certificate::getSubjectX500Principal);
        for (String key : host.readings().keySet()) {
            host.reading(key)
                    .filter(_ -> key.startsWith(FOUND))
                    .flatMap(Certificates::decode)
                    .filter(found -> KUBEADM_ISSUERS.contains(
                                    found.getIssuerX500Principal().getName())
                            || clusterCa.equals(Optional.of(found.getIssuerX500Principal())))
                    .ifPresent(found -> held.put(key.substring(FOUND.length()), found));
        }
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

    /** Whether a file under /etc/kubernetes holds one PEM block, and so neither a key nor a chain beside it. */
    public static boolean isAlone(HostFacts host, String path) {
        return host.lines(FOUND + path).size() == 1;
    }

    /** When a file that holds a certificate was written. */
    public static Optional<Instant> written(HostFacts host, String path) {
        return host.file(path)
                .map(FileFact::modified)
                .or(() -> host.reading("pem-written " + path)
                        .map(seconds -> Instant.ofEpochMilli(
                                new BigDecimal(seconds).movePointRight(3).longValue())));
    }

    /** What makes a certificate useless now, if anything does. */
    public static Optional<String> flaw(X509Certificate certificate, X509Certificate authority, Instant now) {
        if (!isSignedBy(certificate, authority)) {
            return Optional.of("is not signed by its CA");
        }
        return end(certificate).isAfter(now) ? Optional.empty() : Optional.of("expired at " + end(certificate));
    }

    public static boolean isSignedBy(X509Certificate certificate, X509Certificate authority) {
        try {
            certificate.verify(authority.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    public static boolean isAuthority(X509Certificate certificate) {
        return certificate.getBasicConstraints() >= 0;
    }

    public static Instant end(X509Certificate certificate) {
        return certificate.getNotAfter().toInstant();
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
            return armoured(Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded()));
        } catch (CertificateException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String armoured(String base64) {
        return "-----BEGIN CERTIFICATE-----\n" + base64 + "\n-----END CERTIFICATE-----\n";
    }
}
