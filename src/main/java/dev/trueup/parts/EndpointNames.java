package dev.trueup.parts;

import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Endpoint;
import java.util.List;
import java.util.Set;

/** The names of the endpoint in the API server's certificate. */
public final class EndpointNames {
    private EndpointNames() {}

    public static List<String> required(Situation situation) {
        return List.of(Endpoint.host(situation.facts().endpoint()));
    }

    /** Those that may stay although the file no longer calls for them. */
    public static Set<String> tolerated(Situation situation) {
        return Set.of();
    }
}
