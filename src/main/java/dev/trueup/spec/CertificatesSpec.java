package dev.trueup.spec;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the cluster's certificates are issued and renewed.
 *
 * @param validity of those that kubeadm issues; empty for its default
 * @param kubeletServing the kubelets serve certificates that the cluster's CA has signed
 */
public record CertificatesSpec(
        Duration renewBefore,
        Optional<Duration> validity,
        boolean kubeletServing,
        Optional<String> caCertificate,
        Optional<Secret> caKey) {
    private static final Duration KUBEADM_VALIDITY = Duration.ofDays(365);
    private static final Duration LEAST_VALIDITY = Duration.ofMinutes(1);
    private static final String CERTIFICATE = "certificates.ca.certificate";
    private static final String KEY = "certificates.ca.key";
    private static final int MAY_SIGN_CERTIFICATES = 5;

    /** The user's own CA, as PEM. */
    public record Authority(String certificate, Secret key) {}

    public Optional<Authority> ca() {
        return caCertificate.flatMap(certificate -> caKey.map(key -> new Authority(certificate, key)));
    }

    /** How long a new certificate lasts. */
    public Duration lifetime() {
        return validity.orElse(KUBEADM_VALIDITY);
    }

    /** How long before its end a certificate is due; never so long that a new one would be. */
    public Duration renewalWindow() {
        return renewBefore.compareTo(lifetime()) < 0 ? renewBefore : lifetime().dividedBy(3);
    }

    /** What must be masked in output. */
    Stream<Secret> secrets() {
        return caKey.stream();
    }

    void check(ClusterSpec spec, List<Finding> findings) {
        if (lifetime().compareTo(LEAST_VALIDITY) < 0) {
            findings.add(Finding.error("certificates.validity", "must be at least 1m"));
        } else if (!renewalWindow().equals(renewBefore)) {
            findings.add(new Finding(
                    Severity.WARNING,
                    List.of("certificates.renewBefore", "certificates.validity"),
                    "certificates.renewBefore is not shorter than certificates.validity, so certificates are renewed"
                            + " in the last third of their life"));
        }
        if (kubeletServing && spec.hosts().stream().map(spec::kubeletOf).anyMatch(CertificatesSpec::refusesSigned)) {
            findings.add(Finding.error(
                    "certificates.kubeletServing",
                    "contradicts the kubelet's serverTLSBootstrap: false or tlsCertFile; remove one of them"));
        }
        if (caCertificate.isPresent() && caKey.isEmpty()) {
            findings.add(Finding.error(List.of(KEY, CERTIFICATE), "is required with a certificate, to sign with"));
        } else if (caKey.isPresent() && caCertificate.isEmpty()) {
            findings.add(Finding.error(List.of(CERTIFICATE, KEY), "is required with a key"));
        }
        ca().flatMap(CertificatesSpec::flaw).ifPresent(findings::add);
    }

    private static boolean refusesSigned(KubeletSpec kubelet) {
        return Objects.equals(kubelet.config().get("serverTLSBootstrap"), false)
                || kubelet.config().containsKey("tlsCertFile");
    }

    private static Optional<Finding> flaw(Authority ca) {
        List<? extends Certificate> chain;
        try {
            chain = List.copyOf(CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream(ca.certificate().getBytes(StandardCharsets.US_ASCII))));
        } catch (CertificateException e) {
            return Optional.of(Finding.error(CERTIFICATE, "is damaged"));
        }
        if (chain.size() != 1) {
            return Optional.of(Finding.error(
                    CERTIFICATE,
                    "must be the CA's own certificate alone; whatever another one in it has signed could log in too"));
        }
        X509Certificate certificate = (X509Certificate) chain.getFirst();
        boolean[] usages = certificate.getKeyUsage();
        if (certificate.getBasicConstraints() < 0 || (usages != null && !usages[MAY_SIGN_CERTIFICATES])) {
            return Optional.of(Finding.error(CERTIFICATE, "is not a CA's: it needs CA:TRUE and the usage keyCertSign"));
        }
        boolean match = PrivateKeys.parse(ca.key())
                .filter(key -> PrivateKeys.match(key, certificate.getPublicKey()))
                .isPresent();
        return match
                ? Optional.empty()
                : Optional.of(Finding.error(List.of(KEY, CERTIFICATE), "does not belong to " + CERTIFICATE));
    }
}
