package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import java.util.Optional;

/** Questions about hosts' Node objects. */
public final class Nodes {
    private Nodes() {}

    /** Empty if there is none, and also if the API cannot be asked. */
    public static Optional<NodeFact> of(Situation situation, Host host) {
        return situation.api().flatMap(api -> api.node(host.name()));
    }

    /** Whether a running API says that there is none. */
    public static boolean isMissing(Situation situation, Host host) {
        return situation.facts().api().known().isPresent()
                && of(situation, host).isEmpty();
    }
}
