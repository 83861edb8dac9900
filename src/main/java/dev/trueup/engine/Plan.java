package dev.trueup.engine;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a cluster differs from its file.
 *
 * @param changes each after those that it follows
 * @param leftOut changes that --limit or --only keeps out of this run
 * @param unreachable the reason for each host that is skipped, by name
 */
public record Plan(
        List<Change> changes,
        List<Deferred> deferred,
        List<Problem> problems,
        List<Notice> notices,
        List<Symptom> symptoms,
        List<Change> leftOut,
        Map<String, String> unreachable) {

    public static final Plan EMPTY = new Findings().toPlan(Map.of());

    /** Whether the cluster differs from the file, or cannot be shown not to. */
    public boolean hasDifferences() {
        return !changes.isEmpty()
                || !deferred.isEmpty()
                || problems.stream().anyMatch(problem -> problem.kind() == Problem.Kind.REFUSAL);
    }

    /** This plan and another, whose changes come after all of this one's. */
    public Plan then(Plan next) {
        Map<String, String> skipped = new LinkedHashMap<>(unreachable);
        skipped.putAll(next.unreachable);
        return new Plan(
                        both(changes, next.changes),
                        both(deferred, next.deferred),
                        problems,
                        both(notices, next.notices),
                        both(symptoms, next.symptoms),
                        both(leftOut, next.leftOut),
                        skipped)
                .withProblems(next.problems);
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    public Plan withProblems(Collection<Problem> more) {
        List<Problem> all =
                Stream.concat(problems.stream(), more.stream()).distinct().toList();
        return new Plan(changes, deferred, all, notices, symptoms, leftOut, unreachable);
    }
}
