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
import java.util.stream.Stream;

/**
 * The targets and parts that a run may change.
 *
 * @param limit empty for all
 * @param parts the same
 */
public record Scope(Set<Target> limit, Set<String> parts) {
    public static final Scope EVERYTHING = new Scope(Set.of(), Set.of());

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
        return new Scope(Set.copyOf(limit), Set.of());
    }

    /** This scope within some of the known parts, which may also be spelled as the file's fields are. */
    public Scope only(List<String> known, List<String> names) {
        return new Scope(
                limit,
                names.stream()
                        .map(name -> known.stream()
                                .filter(part -> part.replace("-", "").equalsIgnoreCase(name.replace("-", "")))
                                .findFirst()
                                .orElseThrow(() -> new Failure("--only names \"" + name + "\", but the parts are "
                                        + String.join(", ", known))))
                        .collect(Collectors.toSet()));
    }

    public boolean covers(Part part) {
        return parts.isEmpty() || parts.contains(part.name());
    }

    public boolean covers(Target target) {
        return limit.isEmpty() || limit.contains(target);
    }

    /** Moves what is out of scope aside. A change that needs one of those becomes a failed check. */
    public Plan narrow(Plan plan) {
        if (equals(EVERYTHING)) {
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
        List<Change> leftOut = Stream.concat(kept.getOrDefault(false, List.of()).stream(), plan.leftOut().stream())
                .toList();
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

    private List<Problem> missingPrerequisites(List<Change> changes, List<Change> leftOut) {
        Map<Milestone, Change> withheld = new HashMap<>();
        leftOut.forEach(change -> change.provides().stream()
                .filter(milestone -> binds(milestone, change))
                .forEach(milestone -> withheld.putIfAbsent(milestone, change)));
        List<Problem> problems = new ArrayList<>();
        for (Change change : changes) {
            if (change.cleansUp()) {
                continue;
            }
            change.follows().stream()
                    .filter(milestone -> binds(milestone, change))
                    .map(withheld::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(needed -> problems.add(new Problem(
                            Problem.Kind.CHECK,
                            change.target(),
                            "\"%s\" must follow \"%s\" on %s, which %s leaves out"
                                    .formatted(
                                            change.title(),
                                            needed.title(),
                                            needed.target(),
                                            covers(needed.target()) ? "--only" : "--limit"))));
        }
        return problems;
    }

    private static boolean binds(Milestone milestone, Change change) {
        return switch (milestone.need()) {
            case PRECAUTION -> false;
            case TO_INSTALL -> change.disruption() == Disruption.NONE;
            case STRICT -> true;
        };
    }
}
