package dev.trueup.engine;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The targets that a run may change.
 *
 * @param limit empty for all
 */
public record Scope(Set<Target> limit) {
    public static final Scope EVERYTHING = new Scope(Set.of());

    /** The named hosts, and the cluster's own objects if a control-plane host is among them. */
    public static Scope of(ClusterSpec spec, Collection<String> hostNames) {
        List<String> known = spec.hosts().stream().map(HostSpec::name).toList();
        Set<Target> limit = new HashSet<>();
        for (String name : hostNames) {
            if (!known.contains(name)) {
                throw new Failure(
                        "--limit names \"" + name + "\", but the file's hosts are " + String.join(", ", known));
            }
            limit.add(Target.host(name));
        }
        if (spec.controlPlanes().stream().anyMatch(host -> hostNames.contains(host.name()))) {
            limit.add(Target.CLUSTER);
        }
        return new Scope(Set.copyOf(limit));
    }

    public boolean covers(Target target) {
        return limit.isEmpty() || limit.contains(target);
    }

    /** Moves what is out of scope aside. A change that needs one of those becomes a failed check. */
    public Plan narrow(Plan plan) {
        if (limit.isEmpty()) {
            return plan;
        }
        Set<Milestone> provided = plan.changes().stream()
                .filter(change -> covers(change.target()))
                .flatMap(change -> change.provides().stream())
                .collect(Collectors.toSet());
        Map<Boolean, List<Change>> kept = plan.changes().stream()
                .collect(Collectors.partitioningBy(change -> change.cleansUp()
                        ? !Collections.disjoint(change.follows(), provided)
                        : covers(change.target())));
        List<Change> changes = kept.getOrDefault(true, List.of());
        List<Change> leftOut = kept.getOrDefault(false, List.of());
        Map<String, String> unreachable = new LinkedHashMap<>(plan.unreachable());
        unreachable.keySet().removeIf(host -> !covers(Target.host(host)));
        return new Plan(
                        changes,
                        inScope(plan.deferred(), Deferred::target),
                        plan.problems().stream().filter(this::concerns).toList(),
                        plan.notices(),
                        inScope(plan.symptoms(), Symptom::target).stream()
                                .filter(symptom -> leftOut.isEmpty() || !symptom.spansHosts())
                                .toList(),
                        leftOut,
                        unreachable)
                .withProblems(missingPrerequisites(changes, leftOut));
    }

    /** A refusal anywhere means that the file cannot be trusted for any host. */
    private boolean concerns(Problem problem) {
        return problem.kind() == Problem.Kind.REFUSAL
                || problem.target().equals(Target.CLUSTER)
                || covers(problem.target());
    }

    private <T> List<T> inScope(List<T> items, Function<T, Target> target) {
        return items.stream().filter(item -> covers(target.apply(item))).toList();
    }

    private static List<Problem> missingPrerequisites(List<Change> changes, List<Change> leftOut) {
        Map<Milestone, Change> withheld = new HashMap<>();
        leftOut.forEach(change -> change.provides().forEach(milestone -> withheld.putIfAbsent(milestone, change)));
        List<Problem> problems = new ArrayList<>();
        for (Change change : changes) {
            if (change.cleansUp()) {
                continue;
            }
            change.follows().stream()
                    .filter(milestone -> !milestone.precaution())
                    .map(withheld::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(needed -> problems.add(new Problem(
                            Problem.Kind.CHECK,
                            change.target(),
                            "\"%s\" must follow \"%s\" on %s, which --limit leaves out"
                                    .formatted(change.title(), needed.title(), needed.target()))));
        }
        return problems;
    }
}
