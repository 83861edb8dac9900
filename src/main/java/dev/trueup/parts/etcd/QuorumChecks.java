package dev.trueup.parts.etcd;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.Joining;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.stream.Collectors;

/** Finds, before the first change, a quorum that apply could not bring back or would lose. */
final class QuorumChecks {
    private QuorumChecks() {}

    /** Fails a check, and says so, if too few members are left to start. */
    static boolean isOutOfReach(Etcd etcd, Findings findings) {
        Situation situation = etcd.situation();
        if (!situation.isBorn() || etcd.hasQuorum()) {
            return false;
        }
        long survivors = situation.hosts().stream()
                .filter(host -> Etcd.holdsData(host.facts()))
                .count();
        List<String> lost = etcd.members().isEmpty()
                ? situation.silentKeepers().stream()
                        .filter(situation.spec()::isEtcdMember)
                        .map(HostSpec::name)
                        .toList()
                : etcd.voters().stream()
                        .filter(member -> etcd.hostOf(member)
                                .filter(host -> Etcd.holdsData(host.facts()))
                                .isEmpty())
                        .map(EtcdMember::toString)
                        .toList();
        // Data that have just been restored or recovered have no manifest yet, and may need nobody else.
        boolean untried = etcd.members().isEmpty()
                && situation.hosts().stream()
                        .anyMatch(host -> Etcd.holdsData(host.facts())
                                && !host.facts().has(Layout.manifest(StaticPod.ETCD.name())));
        if (untried || lost.isEmpty() || survivors > lost.size()) {
            return false;
        }
        String advice = survivors == 0 ? "trueup restore" : "trueup recover --confirm-dead " + String.join(",", lost);
        findings.failCheck(
                Target.CLUSTER,
                "etcd has no quorum without %s; bring them back, or if they are gone for good, run %s"
                        .formatted(String.join(", ", lost), advice));
        findings.defer(Target.CLUSTER, "etcd's members", "etcd has a quorum", Disruption.NONE);
        return true;
    }

    static void checkRestart(Etcd etcd, Host host, Change.Builder restart, Findings findings) {
        List<EtcdMember> down = Joining.blockers(etcd);
        int voters = etcd.voters().size();
        if (restart.hasReasons() && voters > 2 && voters - down.size() - 1 <= voters / 2) {
            findings.failCheck(
                    host.target(),
                    "restarting its etcd would end the quorum while %s is down; bring that back, or replace it first"
                            .formatted(down.stream().map(EtcdMember::toString).collect(Collectors.joining(", "))));
        }
    }
}
