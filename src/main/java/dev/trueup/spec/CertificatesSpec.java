package dev.trueup.spec;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How certificates are issued and renewed.
 *
 * @param validity empty for kubeadm's year
 */
public record CertificatesSpec(Optional<Duration> validity, boolean kubeletServing) {

    /** What must be masked in output. */
    Stream<Secret> secrets() {
        return Stream.empty();
    }

    void check(ClusterSpec spec, List<Finding> findings) {}
}
