package dev.trueup.workflow.doctor;

import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.StaticPod;

/** An etcd without a quorum, and members that have a vote but are on no host of the file. */
final class QuorumCheck implements Check {
    private static final String NAME = "etcd";

    @Override
    public void examine(Examination seen, Casebook casebook) {
        Situation.of(seen.spec(), seen.facts())
                .map(Etcd::of)
                .filter(etcd -> etcd.voters().size() > 1)
                .ifPresent(etcd -> examine(seen, etcd, casebook));
    }

    private static void examine(Examination seen, Etcd etcd, Casebook casebook) {
        if (!etcd.hasQuorum()) {
            Casebook.Entry entry = casebook.add(
                    NAME,
                    Target.CLUSTER,
                    "etcd has no quorum, so the cluster can be neither read nor changed.",
                    "Bring more than half of its members back and run trueup apply. If they are gone for good, run"
                            + " trueup recover --confirm-dead with their names.");
            etcd.members().forEach(member -> entry.evidence(member + " " + state(etcd, member)));
            seen.everywhere(StaticPod.ETCD).forEach(entry::breaks);
            return;
        }
        etcd.voters().stream()
                .filter(member -> !member.up() && etcd.hostOf(member).isEmpty())
                .filter(member -> !seen.facts().silent().containsKey(member.name()))
                .forEach(member -> casebook.add(
                                NAME,
                                Target.CLUSTER,
                                "The member " + member + " of etcd is down and not in the file, but has a vote.",
                                "Run trueup apply --prune, or put its host back into the file.")
                        .evidence(
                                member.peerUrl() + " is one of " + etcd.voters().size() + " voters"));
    }

    private static String state(Etcd etcd, EtcdMember member) {
        return etcd.hostOf(member)
                .map(host -> host.facts().staticPod(NAME).isPresent()
                        ? "runs"
                        : Etcd.holdsData(host.facts()) ? "has its data, but does not run" : "has lost its data")
                .orElse("cannot be asked");
    }
}
