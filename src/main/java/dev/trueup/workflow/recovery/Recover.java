package dev.trueup.workflow.recovery;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.Images;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.RebuildIntent;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Locked;
import dev.trueup.workflow.Operator;
import dev.trueup.workflow.Outcome;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives a cluster that has lost its quorum a new one, of the member that is furthest ahead. Each survivor tries that on
 * a copy of its data, which also says exactly how far it is.
 *
 * @param dead the members that the operator vouches will stay off, or whose data are not to be used
 */
public record Recover(ClusterSpec spec, Set<String> dead) {
    private static final String REVISION = "revision";

    public Outcome run(Locked locked, Set<String> allowed, Operator operator) {
        return Sequel.run(locked, plan(locked.observe()), dead, allowed, operator);
    }

    Plan plan(Facts facts) {
        Findings findings = new Findings();
        Obstacles.situation(spec, facts, dead, findings).ifPresent(situation -> {
            Etcd etcd = Etcd.of(situation);
            List<Host> survivors = Etcd.hosts(situation).stream()
                    .filter(host -> Etcd.holdsData(host.facts()) && !dead.contains(host.name()))
                    .filter(host ->
                            etcd.members().isEmpty() || etcd.voters().stream().anyMatch(voter -> voter.isAt(host)))
                    .sorted(Comparator.comparing(Host::name))
                    .toList();
            Optional<String> objection = objection(etcd, survivors);
            if (objection.isPresent()) {
                findings.refuse(Target.CLUSTER, objection.get());
                return;
            }
            Stream<String> lost = etcd.voters().stream()
                    .filter(voter -> survivors.stream().noneMatch(voter::isAt))
                    .map(EtcdMember::toString);
            Obstacles.requireNamed(Stream.concat(lost, Obstacles.membersOutOfReach(situation)), dead, findings);
            plan(new Rebuild(situation, findings), survivors);
        });
        return findings.toPlan(Map.of());
    }

    private static Optional<String> objection(Etcd etcd, List<Host> survivors) {
        Set<RebuildIntent> begun = etcd.situation().hosts().stream()
                .flatMap(host -> RebuildIntent.on(host.facts()).stream())
                .collect(Collectors.toSet());
        if (begun.contains(RebuildIntent.RESTORE)) {
            return Optional.of("a restore has begun and is not finished; run trueup restore again");
        }
        if (etcd.hasQuorum()) {
            return Optional.of(
                    "etcd has a quorum on " + Rebuild.names(etcd.inQuorum()) + ", so there is nothing to recover;"
                            + " run trueup apply, with --prune for hosts that you have taken out of the file");
        }
        if (survivors.isEmpty()) {
            return Optional.of(
                    "no member that answers, and is not named as dead, holds etcd's data; use trueup restore");
        }
        // A run that stopped the members had passed the rest.
        if (!begun.isEmpty()) {
            return Optional.empty();
        }
        if (etcd.members().isEmpty()) {
            return Optional.of(
                    "etcd does not answer on " + Rebuild.names(survivors) + ", so its members are not known; start"
                            + " it with trueup apply, or with systemctl restart kubelet there");
        }
        return Optional.of(Rebuild.names(survivors) + " hold the data and are enough for a quorum; run trueup apply")
                .filter(_ -> survivors.size() > etcd.voters().size() / 2);
    }

    private static void plan(Rebuild rebuild, List<Host> survivors) {
        Map<String, Long> revisions = new ConcurrentHashMap<>();
        rebuild.then(rebuild.stop(RebuildIntent.RECOVER));
        for (Host host : survivors) {
            Script script = rebuild.withTools("rebuild-copy", host, Images.of(StaticPod.ETCD.manifest(host.facts())));
            rebuild.then(Change.on(host.target(), "make a cluster of one from a copy of its data")
                    .because(
                            survivors.size() == 1
                                    ? "it is the only survivor"
                                    : "the survivor with the highest revision is kept")
                    .because("a write that reached only the dead members is lost")
                    .then(RunScript.on(host.name(), script)
                            .within(Rebuild.DATA_DEADLINE)
                            .giving(REVISION))
                    .then(context -> revisions.put(
                            host.name(), Long.valueOf(context.take(REVISION).reveal()))));
        }
        rebuild.then(rebuild.replaceData(() ->
                Collections.max(survivors, Comparator.comparing(host -> revisions.getOrDefault(host.name(), 0L)))));
        rebuild.deferStart();
    }
}
