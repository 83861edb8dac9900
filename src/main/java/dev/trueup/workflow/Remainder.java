package dev.trueup.workflow;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.Optional;

/** The hosts that --limit keeps out of a reset, and whose etcd must go on working. */
record Remainder(ClusterSpec spec, Facts facts, Scope scope) {
    private static final Milestone DEAD_MEMBERS_GONE = new Milestone("dead members gone", Target.CLUSTER);

    boolean hasControlPlane() {
        return spec.controlPlanes().stream().anyMatch(this::stays);
    }

    /** Says what becomes of etcd's data on a host that is reset, and has its member removed first if others stay. */
    void takeOver(Host host, Change.Builder reset, Findings findings) {
        List<Host> holders = Host.observed(spec, facts).stream()
                .filter(other -> stays(other.spec()) && Etcd.holdsData(other.facts()))
                .filter(other -> spec.isEtcdMember(other.spec()) && !Reset.differInEtcd(host.facts(), other.facts()))
                .toList();
        boolean othersMayHold = spec.etcdMembers().stream()
                .anyMatch(other -> stays(other) && facts.silent().containsKey(other.name()));
        if (holders.isEmpty() && !othersMayHold) {
            reset.because("it holds etcd's data: every object of "
                    + (isForeign(host) ? "the other cluster that it is in may" : "the cluster will") + " be lost");
            return;
        }
        Optional<Etcd> rest = holders.stream()
                .findFirst()
                .map(first -> Etcd.of(new Situation(spec, facts, holders, first)))
                .filter(etcd -> etcd.hasQuorum() && (etcd.at(host).isEmpty() || keepsQuorum(etcd)));
        if (rest.isEmpty()) {
            findings.refuse(
                    host.target(),
                    "the etcd members that stay would have no quorum; bring them back first, run trueup recover, or"
                            + " reset the whole cluster");
            return;
        }
        reset.because("its copy of etcd's data is deleted; the other members keep the cluster's objects");
        rest.get().at(host).ifPresent(member -> {
            Milestone removed = new Milestone("member gone", host.target());
            Change.Builder removal = Change.on(host.target(), "remove its etcd member")
                    .because("etcd's quorum must not count on it")
                    .disrupts(Disruption.QUORUM_MEMBER, "etcd's elections, if it leads")
                    .provides(removed)
                    .then(rest.get().removal(member));
            findings.change(member.up() ? removal.follows(DEAD_MEMBERS_GONE) : removal.provides(DEAD_MEMBERS_GONE));
            reset.follows(removed);
        });
    }

    private boolean isForeign(Host host) {
        return Host.observed(spec, facts).stream()
                .anyMatch(other -> stays(other.spec()) && Reset.differInEtcd(host.facts(), other.facts()));
    }

    private boolean keepsQuorum(Etcd etcd) {
        List<Host> going = Host.observed(spec, facts).stream()
                .filter(host -> !stays(host.spec()))
                .toList();
        List<EtcdMember> left = etcd.voters().stream()
                .filter(member -> going.stream().noneMatch(member::isAt))
                .toList();
        return left.stream().filter(EtcdMember::up).count() > left.size() / 2;
    }

    private boolean stays(HostSpec host) {
        return !scope.covers(Target.host(host.name()));
    }
}
