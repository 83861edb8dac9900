package dev.trueup.parts.removal;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Requests;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reports the hosts that have left the file, and removes those that the command names. What shows that a host is
 * there goes last, so that the rerun of a killed run still finds it.
 */
final class Pruning {
    private final Requests requests;
    private final Map<String, String> whyNotCleaned = new ConcurrentHashMap<>();
    private final Set<String> met = ConcurrentHashMap.newKeySet();

    Pruning(Requests requests) {
        this.requests = requests;
    }

    /** Returns the names of those that are being removed. */
    Set<String> plan(Situation situation, Backups backups, Findings findings) {
        Set<String> leaving = new HashSet<>();
        for (Leaver leaver : Unlisted.in(situation)) {
            met.add(leaver.name());
            boolean excluded = leaver.node()
                    .filter(node -> situation.spec().prune().excludes(node.labels()))
                    .isPresent();
            if (requests.remove().contains(leaver.name()) || (requests.prune() && !excluded)) {
                leaving.add(leaver.name());
                planRemoval(situation, leaver, backups, findings);
            } else if (!excluded) {
                report(leaver, findings);
            }
        }
        if (Departure.canBeJudged(situation)) {
            requests.remove().stream()
                    .filter(name -> !met.contains(name))
                    .sorted()
                    .forEach(name -> findings.notice(
                            Target.CLUSTER, "it has no Node or etcd member named " + name + " to remove"));
        } else if (situation.isBorn() && (requests.prune() || !requests.remove().isEmpty())) {
            findings.defer(Target.CLUSTER, "removals", "the API and etcd answer", Disruption.NONE);
        }
        whyNotCleaned.forEach((name, why) -> findings.notice(
                Target.host(name),
                "was not cleaned: " + why + "; if it is still in use, run trueup reset --limit " + name
                        + " with a file that lists it"));
        return leaving;
    }

    private static void report(Leaver leaver, Findings findings) {
        List<String> traces = new ArrayList<>();
        leaver.node()
                .ifPresent(_ ->
                        traces.add((leaver.controlPlane() ? "the control-plane Node " : "the Node ") + leaver.name()));
        leaver.member().ifPresent(_ -> traces.add("the etcd member " + leaver.name()));
        if (!traces.isEmpty()) {
            findings.notice(
                    Target.CLUSTER,
                    String.join(" and ", traces) + (traces.size() == 1 ? " is" : " are")
                            + " not in the file; apply --prune would remove the host");
        }
    }

    private void planRemoval(Situation situation, Leaver leaver, Backups backups, Findings findings) {
        if (!Departure.canBeJudged(situation)) {
            findings.defer(leaver.target(), "its removal", "the API and etcd answer", Disruption.QUORUM_MEMBER);
            return;
        }
        Departure departure = new Departure(situation, leaver, "it is not in the file", backups, findings);
        Visit visit = new Visit(situation, leaver, whyNotCleaned);
        List<Step> preparations = new ArrayList<>();
        // A member without a name has never started.
        if (leaver.node().isEmpty()
                && leaver.member().filter(member -> !member.name().isEmpty()).isPresent()) {
            leaver.address().ifPresent(address -> preparations.add(Uncleaned.note(situation, leaver.name(), address)));
        }
        // etcd takes no new member while one is down, so this waits for nothing.
        if (leaver.hasDeadMember()) {
            departure.removeMember(preparations);
        }
        if (!departure.mayBegin("its removal")) {
            return;
        }
        leaver.node().ifPresent(_ -> departure.then(departure.drain()));
        Change.Builder cleaning = departure.change("clean the host, if it can be reached");
        if (leaver.hasLiveMember()) {
            if (leaver.controlPlane()) {
                preparations.add(visit.stoppingControlPlane());
            }
            departure.removeMember(preparations);
        } else if (leaver.controlPlane()) {
            cleaning.then(visit.stoppingControlPlane());
        }
        cleaning.then(visit.cleaning());
        if (leaver.node().isPresent()) {
            // From a time when the host had no Node.
            if (Uncleaned.addresses(situation.api().orElseThrow()).containsKey(leaver.name())) {
                cleaning.then(Uncleaned.forget(situation, leaver.name()));
            }
            departure.then(cleaning);
            departure.then(departure.change("delete the Node").then(departure.deleteNode()));
        } else {
            departure.then(cleaning.then(Uncleaned.forget(situation, leaver.name())));
        }
    }
}
