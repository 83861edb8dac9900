package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.Optional;

/** What a host must wait for before it can take its place in the cluster. */
public final class Joining {
    private Joining() {}

    /** Whether the file makes a host a member, and it has to join etcd from nothing to be one. */
    public static boolean needsMember(Etcd etcd, Host host) {
        HostFacts facts = host.facts();
        if (!Etcd.holdsData(facts)) {
            return true;
        }
        // Only a quorum can say that a host's data are of no more use.
        return etcd.hasQuorum()
                && etcd.at(host)
                        .map(member -> member.learner()
                                ? !StaticPod.ETCD.isHealthy(facts)
                                : facts.reading("etcd-log-lost").isPresent() && !member.up())
                        .orElse(true);
    }

    /** The voters that are down and that apply cannot bring back. etcd takes no new member while there is one. */
    public static List<EtcdMember> blockers(Etcd etcd) {
        ClusterSpec spec = etcd.situation().spec();
        return etcd.voters().stream()
                .filter(member -> etcd.hasQuorum() && !member.up())
                .filter(member -> etcd.hostOf(member)
                        .filter(host -> spec.isEtcdMember(host.spec()))
                        .isEmpty())
                .toList();
    }

    /** Completes "known after" if no member can join in this round. */
    public static Optional<String> obstacle(Etcd etcd) {
        if (etcd.situation().isBorn() && !etcd.hasQuorum()) {
            return Optional.of("etcd has a quorum");
        }
        return blockers(etcd).stream().findFirst().map(member -> "the etcd member " + member + " is gone");
    }

    /** Completes "known after" if the host's API server, or its Node, cannot be there by the end of this round. */
    public static Optional<String> awaited(Situation situation, Host host) {
        if (host.spec().isNode() && runsStandalone(situation, host)) {
            return Optional.of("its etcd runs and the API answers");
        }
        if (!host.isControlPlane()) {
            return Optional.empty();
        }
        Etcd etcd = Etcd.of(situation);
        List<Host> needed = situation.spec().isStacked() ? List.of(host) : Etcd.hosts(situation);
        return obstacle(etcd).filter(_ -> needed.stream().anyMatch(member -> needsMember(etcd, member)));
    }

    /** Whether a kubelet runs without the API: always where it has only etcd, and on a worker whose etcd comes first. */
    public static boolean runsStandalone(Situation situation, Host host) {
        if (host.isControlPlane() || !situation.spec().isEtcdMember(host.spec())) {
            return false;
        }
        boolean canJoin = situation.facts().api().known().isPresent() && StaticPod.ETCD.isHealthy(host.facts());
        return !host.spec().isNode()
                || (!canJoin && Membership.kubeletFlaw(situation, host).isPresent());
    }
}
