package dev.trueup.parts.removal;

import dev.trueup.engine.Target;
import dev.trueup.facts.NodeFact;
import dev.trueup.parts.EtcdMember;
import java.util.Optional;

/**
 * What the cluster has of a host, as far as it is to go.
 *
 * @param address inside the cluster
 * @param controlPlane whether an API server of its is to go
 */
record Leaver(
        String name,
        Optional<String> address,
        Optional<NodeFact> node,
        Optional<EtcdMember> member,
        boolean controlPlane) {

    Target target() {
        return Target.host(name);
    }

    boolean hasLiveMember() {
        return member.filter(EtcdMember::up).isPresent();
    }

    boolean hasDeadMember() {
        return member.isPresent() && !hasLiveMember();
    }

    boolean hasReadyNode() {
        return node.filter(NodeFact::ready).isPresent();
    }
}
