package dev.trueup.workflow.recovery;

import dev.trueup.engine.Change;
import dev.trueup.engine.Notice;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Target;
import dev.trueup.workflow.Locked;
import dev.trueup.workflow.Operator;
import dev.trueup.workflow.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The applies that belong to a restore or a recovery, and were approved with it. */
final class Sequel implements Operator {
    static final Sequel APPROVED = new Sequel();

    private Sequel() {}

    /**
     * Runs the plan that replaces the data, and then the ordinary apply.
     *
     * @param dead hosts that are not waited for, and so are no reason for another exit code
     */
    static Outcome run(Locked locked, Plan plan, Set<String> dead, Set<String> allowed, Operator operator) {
        Outcome first = locked.run(plan, allowed, operator);
        if (first.ending() != Outcome.Ending.DONE) {
            return first;
        }
        Outcome second = locked.repair(allowed, APPROVED);
        List<Change> applied = Stream.concat(first.applied().stream(), second.applied().stream())
                .toList();
        if (second.ending() == Outcome.Ending.DONE) {
            return new Outcome(Outcome.Ending.DONE, applied, without(dead, second.last()), List.of());
        }
        List<String> errors = new ArrayList<>(second.errors());
        errors.add("etcd's data are in place, so trueup apply is enough to go on");
        return new Outcome(Outcome.Ending.FAILED, applied, second.last(), errors);
    }

    private static Plan without(Set<String> dead, Plan plan) {
        Map<String, String> unreachable = new LinkedHashMap<>(plan.unreachable());
        List<Notice> notices = new ArrayList<>(plan.notices());
        for (String name : new TreeSet<>(dead)) {
            if (unreachable.remove(name) != null) {
                notices.add(
                        new Notice(
                                Target.host(name),
                                "is still in the file; when it is back, run trueup apply, or else take it out and pass --prune"));
            }
        }
        return new Plan(
                plan.changes(),
                plan.deferred(),
                plan.problems(),
                notices,
                plan.symptoms(),
                plan.leftOut(),
                unreachable);
    }

    @Override
    public void show(Plan plan) {
        // Its changes are shown as they run.
    }

    @Override
    public boolean approves(Plan plan) {
        return true;
    }
}
