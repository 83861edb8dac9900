package dev.trueup.parts.etcd;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Joining;
import dev.trueup.parts.Requests;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** etcd's members: that each host which the file makes one runs one, with the file's settings. */
public final class EtcdPart implements Part {
    private static final StaticPod POD = StaticPod.ETCD;

    private final Requests requests;
    private final Backups backups;

    public EtcdPart(Requests requests, Backups backups) {
        this.requests = requests;
        this.backups = backups;
    }

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        // On every host, since one that has lost the role may still be the only member.
        POD.watch(
                spec,
                watchlist.objects(List.of(DataGuards.BIRTH)).stat(Layout.ETCD_LOG, Layout.certificate("etcd/ca")));
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        Script own = StaticPod.probe(List.of(POD)).followedBy(Etcd.functions(Script.of(EtcdPart.class, "probe-etcd")));
        return Optional.of(spec.etcd()
                .external()
                .filter(_ -> host.isControlPlane())
                .map(external -> own.followedBy(ExternalEtcd.probe(external)))
                .orElse(own));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Etcd etcd = Etcd.of(situation);
        if (new DataGuards(etcd, findings).refuse()) {
            return;
        }
        DataGuards.noticeRebirth(situation, findings);
        if (situation.spec().etcd().external().isPresent()) {
            ExternalEtcd.examine(situation, situation.spec().etcd().external().get(), findings);
            return;
        }
        if (QuorumChecks.isOutOfReach(etcd, findings)) {
            return;
        }
        Optional<Host> founder = situation.isBorn() ? Optional.empty() : founder(situation);
        Map<Boolean, List<Host>> joins = Etcd.hosts(situation).stream()
                .sorted(Comparator.comparing(Host::name))
                .collect(Collectors.partitioningBy(
                        host -> !founder.equals(Optional.of(host)) && Joining.needsMember(etcd, host)));
        boolean growing = new MemberChanges(etcd, requests, backups, findings)
                .plan(joins.getOrDefault(true, List.of()), founder.or(etcd::healthyVoter));
        joins.getOrDefault(false, List.of())
                .forEach(host -> new MemberRestart(etcd, host, backups).plan(growing, findings));
    }

    /** One on which an interrupted run has begun, or else the host that makes the CAs, or else any. */
    private static Optional<Host> founder(Situation situation) {
        return Etcd.hosts(situation).stream()
                .min(Comparator.comparing((Host host) ->
                                !host.facts().has(Layout.manifest(POD.name())) || Etcd.refusesToFound(host.facts()))
                        .thenComparing(host -> !host.equals(situation.controlPlane()))
                        .thenComparing(Host::name));
    }
}
