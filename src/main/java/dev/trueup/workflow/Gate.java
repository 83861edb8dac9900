package dev.trueup.workflow;

import dev.trueup.engine.Events;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.workflow.preflight.Preflight;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Everything that stands between a plan and its first change. */
final class Gate {
    private Gate() {}

    /** Empty if the run may go on; otherwise how it ended, with nothing changed. */
    static Optional<Outcome> pass(Plan plan, Set<String> allowed, Operator operator, Events events) {
        operator.show(plan);
        List<String> obstacles = new ArrayList<>(describe(plan.problems()));
        obstacles.addAll(Convergence.missingConsents(plan, allowed));
        if (!obstacles.isEmpty()) {
            return Optional.of(new Outcome(Outcome.Ending.REFUSED, List.of(), plan, obstacles));
        }
        if (!plan.hasDifferences()) {
            return Optional.empty();
        }
        if (!operator.approves(plan)) {
            return Optional.of(new Outcome(Outcome.Ending.DECLINED, List.of(), plan, List.of()));
        }
        events.activity("getting ready");
        List<String> damaged = describe(Preflight.prepare(plan));
        return damaged.isEmpty()
                ? Optional.empty()
                : Optional.of(new Outcome(Outcome.Ending.REFUSED, List.of(), plan, damaged));
    }

    private static List<String> describe(List<Problem> problems) {
        return problems.stream()
                .map(problem -> problem.target() + ": " + problem.message())
                .distinct()
                .toList();
    }
}
