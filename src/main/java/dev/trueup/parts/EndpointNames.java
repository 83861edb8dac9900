package dev.trueup.parts;

import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Endpoint;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names and addresses that the API servers' certificates carry for the sake of the endpoint. */
public final class EndpointNames {
    private EndpointNames() {}

    /** Those that every certificate must have. */
    public static List<String> required(Situation situation) {
        return Stream.concat(
                        Stream.of(Endpoint.host(situation.facts().endpoint())),
                        Endpoint.otherNames(situation.spec()).stream())
                .distinct()
                .toList();
    }

    /**
     * Those of former endpoints that something may still use, which a new certificate must therefore keep. A name that
     * no certificate has is never among them, whatever a kubeconfig says.
     */
    public static Set<String> tolerated(Situation situation) {
        return tolerated(EndpointMove.of(situation));
    }

    public static Set<String> tolerated(EndpointMove move) {
        Situation situation = move.situation();
        Set<String> names = move.formerNames();
        required(situation).forEach(names::remove);
        situation.spec().apiServer().sans().forEach(names::remove);
        names.retainAll(situation.controlPlanes().stream()
                .flatMap(host -> Membership.apiServerNames(host.facts()).stream()
                        .filter(name -> !name.equals(host.address()) && !name.equals(host.name())))
                .collect(Collectors.toSet()));
        return !names.isEmpty() && move.mayBeUnfinished() ? names : Set.of();
    }
}
