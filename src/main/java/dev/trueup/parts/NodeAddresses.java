package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.spec.HostSpec;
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

    /** The primary address of a host that may be silent: as seen, as the file gives it, or as its Node has it. */
    public static Optional<String> known(Situation situation, HostSpec host) {
        return Optional.ofNullable(situation.facts().hosts().get(host.name()))
                .map(HostFacts::address)
                .or(host::nodeAddress)
                .or(() -> situation.api().flatMap(api -> api.node(host.name())).flatMap(NodeFact::internalIp));
    }

    /** A cloud's controller may list more of them on the Node. */
    public static boolean areRegistered(Host host, NodeFact node) {
        return node.internalIp().equals(Optional.of(host.address()))
                && node.internalIps().containsAll(of(host));
    }
}
