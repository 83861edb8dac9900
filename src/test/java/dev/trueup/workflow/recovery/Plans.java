package dev.trueup.workflow.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Plan;
import dev.trueup.engine.StepContext;
import dev.trueup.remote.Fleet;
import java.util.List;
import java.util.stream.Collectors;

/** Reads and runs plans for this package's tests. */
final class Plans {
    private Plans() {}

    static String problems(Plan plan) {
        return plan.problems().stream()
                .map(problem -> problem.target() + ": " + problem.message())
                .collect(Collectors.joining("\n"));
    }

    static List<String> titles(Plan plan) {
        return plan.changes().stream()
                .map(change -> change.target() + ": " + change.title())
                .toList();
    }

    static void run(Plan plan, Fleet fleet) {
        assertThat(plan.problems()).isEmpty();
        for (Change change : plan.changes()) {
            var context = new StepContext(fleet);
            change.steps().forEach(step -> step.run(context));
        }
    }
}
