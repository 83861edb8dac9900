package dev.trueup.engine;

import dev.trueup.remote.Script;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects what the parts find. */
public final class Findings {
    private final List<Change> changes = new ArrayList<>();
    private final List<Change> leftOut = new ArrayList<>();
    private final Set<Deferred> deferred = new LinkedHashSet<>();
    private final Set<Problem> problems = new LinkedHashSet<>();
    private final List<Notice> notices = new ArrayList<>();
    private final List<Symptom> symptoms = new ArrayList<>();

    /** Plans a change if anything gave it a reason, and says whether it did. */
    public boolean change(Change.Builder change) {
        if (change.hasReasons()) {
            changes.add(change.build());
        }
        return change.hasReasons();
    }

    public void defer(Target target, String what, String after, Disruption disruption) {
        deferred.add(new Deferred(target, what, after, disruption));
    }

    public void failCheck(Target target, String message) {
        problems.add(new Problem(Problem.Kind.CHECK, target, message));
    }

    public void failAccess(Target target, String message) {
        problems.add(new Problem(Problem.Kind.ACCESS, target, message));
    }

    public void refuse(Target target, String message) {
        problems.add(new Problem(Problem.Kind.REFUSAL, target, message));
    }

    public void notice(Target target, String message) {
        notices.add(new Notice(target, message));
    }

    public void symptom(Target target, String message, Host witness, Script evidence) {
        symptoms.add(new Symptom(target, message, witness.name(), evidence, false));
    }

    /** A symptom of the way from one host to others. */
    public void pathSymptom(Target target, String message, Host witness, Script evidence) {
        symptoms.add(new Symptom(target, message, witness.name(), evidence, true));
    }

    /** Takes over what parts outside the run have found: their changes, to be listed, and their refusals. */
    public void leaveOut(Findings others) {
        leftOut.addAll(others.changes);
        others.problems.stream()
                .filter(problem -> problem.kind() == Problem.Kind.REFUSAL)
                .forEach(problems::add);
    }

    /** The plan, with its changes in an order in which they can run. */
    public Plan toPlan(Map<String, String> unreachable) {
        return new Plan(
                Ordering.sort(changes),
                List.copyOf(deferred),
                List.copyOf(problems),
                List.copyOf(notices),
                List.copyOf(symptoms),
                List.copyOf(leftOut),
                unreachable);
    }
}
