package dev.trueup.parts.pki;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.EndpointNames;
import dev.trueup.spec.ClusterSpec;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The names that a host's serving certificates must have, and may have. */
record LeafNames(Situation situation, Host host) {
    /** Completes a sentence about the certificate. */
    Optional<String> flaw(String leaf, X509Certificate certificate) {
        Set<String> names = Certificates.names(certificate);
        List<String> lacking =
                required(leaf).stream().filter(name -> !names.contains(name)).toList();
        if (!lacking.isEmpty()) {
            return Optional.of("is not valid for " + String.join(", ", lacking));
        }
        if (!leaf.equals("apiserver")) {
            return Optional.empty();
        }
        Set<String> allowed = allowedForApiServer();
        List<String> unwanted =
                names.stream().filter(name -> !allowed.contains(name)).sorted().toList();
        return unwanted.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "is also valid for " + String.join(", ", unwanted) + ", which apiServer.sans does not list");
    }

    private Set<String> allowedForApiServer() {
        Set<String> names = new HashSet<>(required("apiserver"));
        names.addAll(EndpointNames.tolerated(situation));
        names.addAll(List.of(
                host.name(),
                "kubernetes.default",
                "kubernetes.default.svc",
                "kubernetes.default.svc." + situation.spec().network().domain()));
        return names;
    }

    private List<String> required(String leaf) {
        ClusterSpec spec = situation.spec();
        return switch (leaf) {
            case "apiserver" ->
                Stream.<Collection<String>>of(
                                EndpointNames.required(situation),
                                List.of(host.address(), spec.network().apiServiceAddress(), "kubernetes"),
                                spec.apiServer().sans())
                        .flatMap(Collection::stream)
                        .distinct()
                        .toList();
            case "etcd/server", "etcd/peer" -> List.of(host.address());
            default -> List.of();
        };
    }
}
