package dev.trueup.workflow.turns;

import dev.trueup.engine.Host;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.parts.Drain;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Result;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds, before the first drain, the disruption budgets that would stop a later one. */
public final class Budgets {
    private static final Duration DEADLINE = Duration.ofMinutes(3);

    private Budgets() {}

    /** Nothing while the API is down; the drain itself then finds them. */
    public static List<Problem> check(Fleet fleet, Situation situation, List<Host> drained) {
        if (drained.isEmpty() || situation.facts().api().known().isEmpty()) {
            return List.of();
        }
        Set<String> nodes = drained.stream().map(Host::name).collect(Collectors.toSet());
        Result result = fleet.shell(situation.controlPlane().name()).read(Drain.hopelessBudgets(situation), DEADLINE);
        if (!result.succeeded()) {
            return List.of(new Problem(
                    Problem.Kind.CHECK,
                    Target.CLUSTER,
                    "the disruption budgets cannot be read: " + result.stderr().strip()));
        }
        return result.stdout()
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(words -> words.length == 3 && nodes.contains(words[2]))
                .map(words -> new Problem(
                        Problem.Kind.CHECK,
                        Target.host(words[2]),
                        "the disruption budget %s would never let the pod %s go; give it room, or leave the host out with --limit"
                                .formatted(words[0], words[1])))
                .toList();
    }
}
