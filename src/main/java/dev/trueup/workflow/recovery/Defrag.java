package dev.trueup.workflow.recovery;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.EtcdStatus;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Locked;
import dev.trueup.workflow.Operator;
import dev.trueup.workflow.Outcome;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Gives the free pages of etcd's databases back, one member at a time and the leader last, and clears NOSPACE. */
public final class Defrag {
    private static final Duration DEADLINE = Duration.ofMinutes(20);
    private static final long MIB = 1 << 20;

    private Defrag() {}

    public static Outcome run(ClusterSpec spec, Locked locked, Operator operator) {
        return locked.run(plan(spec, locked.observe()), Set.of(), operator);
    }

    static Plan plan(ClusterSpec spec, Facts facts) {
        Findings findings = new Findings();
        Optional<Etcd> etcd = Situation.of(spec, facts).map(Etcd::of).filter(Etcd::hasQuorum);
        Map<String, String> skipped = new TreeMap<>();
        if (spec.etcd().external().isPresent()) {
            findings.refuse(Target.CLUSTER, "etcd is external, and trueup only connects to it");
        } else if (etcd.isEmpty()) {
            findings.refuse(Target.CLUSTER, "no member of etcd answers with a quorum; see trueup doctor");
        } else {
            plan(etcd.get(), findings);
            etcd.get().voters().stream()
                    .filter(member -> etcd.get().inQuorum().stream().noneMatch(member::isAt))
                    .forEach(member -> skipped.put(member.toString(), "its member of etcd cannot be asked"));
        }
        return findings.toPlan(skipped);
    }

    private static void plan(Etcd etcd, Findings findings) {
        List<Map.Entry<Host, EtcdStatus>> members = etcd.inQuorum().stream()
                .filter(host -> etcd.at(host).isPresent())
                .flatMap(host -> EtcdStatus.of(host.facts()).map(status -> Map.entry(host, status)).stream())
                .sorted(Comparator.comparing(member -> member.getValue().leads()))
                .toList();
        boolean full = members.stream()
                .anyMatch(member -> member.getValue().errors().toString().contains("NOSPACE"));
        int voters = etcd.voters().size();
        if (voters > 2 && etcd.voters().stream().filter(EtcdMember::up).count() - 1 <= voters / 2) {
            findings.failCheck(
                    Target.CLUSTER,
                    "a member answers nothing while it defragments, and with another down that"
                            + " would end the quorum; bring that back or remove it first");
        }
        var turns = new Turns(findings);
        for (Map.Entry<Host, EtcdStatus> member : members) {
            Host host = member.getKey();
            EtcdStatus status = member.getValue();
            Script script =
                    Etcd.functions(Script.of(Defrag.class, "defragment")).with("compacts", Boolean.toString(full));
            turns.then(Change.on(host.target(), full ? "compact and defragment etcd" : "defragment etcd")
                    .because("its database takes %d MiB, of which %d are in use"
                            .formatted(status.size() / MIB, status.inUse() / MIB))
                    .disrupts(Disruption.QUORUM_MEMBER, "nothing, but the member answers no request meanwhile")
                    .then(Etcd.quorumToSpare(host))
                    .then(RunScript.on(host.name(), script).within(DEADLINE)));
        }
        if (full) {
            turns.then(Change.on(Target.CLUSTER, "clear the NOSPACE alarm")
                    .because("etcd takes no writes while it is raised")
                    .then(RunScript.on(
                            members.getLast().getKey().name(),
                            Etcd.functions(Script.of(Defrag.class, "clear-nospace")))));
        }
    }
}
