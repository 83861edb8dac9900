package dev.trueup.workflow;

import static dev.trueup.engine.Quiet.change;
import static dev.trueup.engine.Quiet.plan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Approval;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Quiet;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.Step;
import dev.trueup.parts.Scripts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConvergenceTest {
    private static final Convergence.Patience BRIEF =
            new Convergence.Patience(Duration.ofMillis(1), Duration.ofMillis(200), Duration.ofMillis(200));
    private static final Step LOSES_HOST = context -> context.shell("a");

    private int strayWaits;

    /** Runs the first plan; each observation gives the next, and the last for ever. */
    private Outcome run(Plan first, Plan... later) {
        Deque<Plan> plans = new ArrayDeque<>(List.of(later));
        Convergence.Subject subject = new Convergence.Subject() {
            @Override
            public Plan replan() {
                return plans.size() > 1 ? plans.removeFirst() : plans.getFirst();
            }

            @Override
            public void awaitStraySteps() {
                strayWaits++;
            }

            @Override
            public boolean isLocked() {
                return true;
            }
        };
        return new Convergence(subject, Quiet.NO_HOSTS, Quiet.EVENTS, Rollout.ONE_AT_A_TIME, BRIEF)
                .run(first, new Approval(first, Set.of()), Set.of());
    }

    @Test
    void successIsAnEmptyPlan() {
        Outcome outcome = run(plan(change("a", "one")), plan(change("a", "two")), plan());
        assertThat(outcome.ending()).isEqualTo(Outcome.Ending.DONE);
        assertThat(outcome.applied()).extracting(Change::title).containsExactly("one", "two");
    }

    @Test
    void aChangeThatDoesNotTakeIsNotRepeated() {
        Outcome outcome = run(plan(change("a", "one")), plan(change("a", "one")));
        assertThat(outcome.applied()).hasSize(1);
        assertThat(outcome.errors()).singleElement().asString().contains("the difference is still there");
    }

    @Test
    void laterRoundsStayWithinTheApprovedTargetsAndDisruption() {
        for (Change.Builder surprise :
                List.of(change("b", "two"), change("a", "two").restarts("it"))) {
            Outcome outcome = run(plan(change("a", "one")), plan(surprise));
            assertThat(outcome.applied()).extracting(Change::title).containsExactly("one");
            assertThat(outcome.errors()).singleElement().asString().contains("beyond the approved plan");
        }
    }

    @Test
    void aSymptomThatStaysFailsTheRun() {
        Findings findings = new Findings();
        Host host = new Host(Seen.spec("").hosts().getFirst(), new Seen("192.0.2.1").facts());
        findings.symptom(host.target(), "it is ill", host, Scripts.unitLog("kubelet"));
        Outcome outcome = run(plan(change("a", "one")), findings.toPlan(Map.of()));
        assertThat(outcome.ending()).isEqualTo(Outcome.Ending.FAILED);
        assertThat(outcome.errors()).singleElement().asString().startsWith("cp1: it is ill");
    }

    @Test
    void aLostHostIsPassedOverUnlessItWasLostInARestart() {
        assertThat(run(plan(change("a", "one").then(LOSES_HOST)), plan()).ending())
                .isEqualTo(Outcome.Ending.DONE);
        assertThat(strayWaits).isEqualTo(1);
        assertThat(run(plan(change("a", "one").restarts("it").then(LOSES_HOST)), plan())
                        .ending())
                .isEqualTo(Outcome.Ending.FAILED);
    }
}
