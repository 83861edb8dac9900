package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.facts.NodeFact;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A host's addresses inside the cluster: one for each address family, the primary first. */
public final class NodeAddresses {
    private NodeAddresses() {}

    public static List<String> of(Host host) {
        return Stream.concat(Stream.of(host.address()), host.spec().secondAddress().stream())
                .toList();
    }

    /** A cloud's controller may list more of them on the Node. */
    public static boolean areRegistered(Host host, NodeFact node) {
        return node.internalIp().equals(Optional.of(host.address()))
                && node.internalIps().containsAll(of(host));
    }
}
