package dev.trueup.parts.pki;

import dev.trueup.facts.HostFacts;
import dev.trueup.parts.Certificates;
import dev.trueup.spec.CertificatesSpec;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Decides which sound certificates are issued again.
 *
 * @param requested all of them are, whatever their dates
 * @param began by the operator's clock. What was written since is left alone, so a run renews nothing twice.
 */
record Renewal(CertificatesSpec spec, boolean requested, Instant began) {
    private static final String ASKED = "is to be renewed";

    /** Completes a sentence about a certificate that kubeadm issued. */
    Optional<String> reason(HostFacts host, String path, X509Certificate certificate) {
        Duration lifetime = spec.lifetime();
        // The tenth allows for clocks that have been corrected.
        Instant latest = host.system().now().plus(lifetime).plus(lifetime.dividedBy(10));
        return reason(host, path, certificate, spec.renewalWindow())
                .or(() -> Optional.of("is valid for longer than certificates.validity")
                        .filter(_ -> Certificates.end(certificate).isAfter(latest) && !isFresh(host, path)));
    }

    /** The same for a certificate of any other origin. */
    Optional<String> reason(HostFacts host, String path, X509Certificate certificate, Duration window) {
        if (isFresh(host, path)) {
            return Optional.empty();
        }
        Instant end = Certificates.end(certificate);
        if (end.isBefore(host.system().now().plus(window))) {
            return Optional.of("ends at " + end);
        }
        return Optional.of(ASKED).filter(_ -> requested);
    }

    /** A kubelet renews its own by the time that nine tenths of its life are over, however short that is. */
    static Duration kubeletWindow(X509Certificate certificate, CertificatesSpec spec) {
        Duration life = Duration.between(certificate.getNotBefore().toInstant(), Certificates.end(certificate));
        return Collections.min(List.of(spec.renewBefore(), life.dividedBy(10)));
    }

    private boolean isFresh(HostFacts host, String path) {
        return Certificates.written(host, path)
                .filter(written -> !written.isAfter(host.system().now()))
                .filter(written ->
                        written.minus(host.system().clockAhead().least()).isAfter(began))
                .isPresent();
    }
}
