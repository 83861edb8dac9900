package dev.trueup.parts.pki;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.parts.Certificates;
import dev.trueup.spec.CertificatesSpec;
import java.security.cert.X509Certificate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where each shared key can be had: from a host that holds it, from the file, or by creating it. */
final class Keyring {
    private final Situation situation;
    private final Map<SharedKey, List<Holding>> holdings = new HashMap<>();

    Keyring(Situation situation) {
        this.situation = situation;
        for (SharedKey key : SharedKey.of(situation.spec())) {
            holdings.put(
                    key,
                    keepers().stream()
                            .flatMap(host -> Holding.of(host, key).stream())
                            .sorted(Comparator.comparing((Holding holding) -> !isFounder(holding.host())))
                            .toList());
        }
    }

    /** The control planes and etcd hosts that answered. */
    List<Host> keepers() {
        return situation.hosts().stream()
                .filter(host -> situation.spec().keepsCluster(host.spec()))
                .toList();
    }

    /** Whether this is the one host on which keys are created. */
    boolean isFounder(Host host) {
        return host.name().equals(situation.controlPlane().name());
    }

    List<Holding> holdings(SharedKey key) {
        return holdings.getOrDefault(key, List.of());
    }

    Optional<Holding> holding(Host host, SharedKey key) {
        return holdings(key).stream()
                .filter(holding -> holding.host().name().equals(host.name()))
                .findFirst();
    }

    Optional<Holding> source(SharedKey key) {
        return holdings(key).stream()
                .filter(Holding::isWhole)
                .findFirst()
                .or(() -> holdings(key).stream().findFirst());
    }

    Optional<CertificatesSpec.Authority> inFile(SharedKey key) {
        return situation.spec().certificates().ca().filter(_ -> key == SharedKey.CLUSTER_CA);
    }

    /** Empty for a CA that is yet to be created. */
    Optional<X509Certificate> certificate(SharedKey key) {
        return source(key)
                .flatMap(Holding::certificate)
                .or(() -> inFile(key).flatMap(ca -> Certificates.parse(ca.certificate())));
    }

    /** The keys that nobody has. */
    List<SharedKey> absent() {
        return SharedKey.of(situation.spec()).stream()
                .filter(key -> holdings(key).isEmpty() && inFile(key).isEmpty())
                .toList();
    }

    /** The CA of the cluster that signed a certificate. */
    Optional<SharedKey> signerOf(X509Certificate certificate) {
        return SharedKey.of(situation.spec()).stream()
                .filter(key -> certificate(key)
                        .filter(ca -> Certificates.isSignedBy(certificate, ca))
                        .isPresent())
                .findFirst();
    }
}
