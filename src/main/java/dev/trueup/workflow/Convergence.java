package dev.trueup.workflow;

import dev.trueup.engine.Approval;
import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Events;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.Round;
import dev.trueup.engine.Symptom;
import dev.trueup.engine.Target;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.workflow.preflight.Preflight;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rounds of apply: run the plan, observe, plan again, until nothing differs and all is well. */
final class Convergence {
    /**
     * How long the rounds wait.
     *
     * @param health for symptoms to pass, after the last change
     * @param surprise for a difference that was not approved, or was just closed, to turn out to be passing
     */
    record Patience(Duration poll, Duration health, Duration surprise) {
        static final Patience USUAL =
                new Patience(Duration.ofMillis(700), Duration.ofMinutes(6), Duration.ofSeconds(30));
    }

    /** The cluster, as far as the rounds need to know it. */
    interface Subject {
        /** Observes and plans afresh. */
        Plan replan();

        /** Waits for steps whose connection broke, which go on by themselves. */
        void awaitStraySteps();

        boolean isLocked();
    }

    private static final int MOST_ROUNDS = 16;
    private static final Duration EVIDENCE_DEADLINE = Duration.ofSeconds(45);

    private final Subject subject;
    private final Fleet fleet;
    private final Events events;

    private final Rollout rollout;
    private final Patience patience;
    private final List<Change> applied = new ArrayList<>();
    private final Map<String, Change> closed = new HashMap<>();

    Convergence(Subject subject, Fleet fleet, Events events, Rollout rollout, Patience patience) {
        this.rollout = rollout;
        this.subject = subject;
        this.fleet = fleet;
        this.events = events;

        this.patience = patience;
    }

    Outcome run(Plan first, Approval approval, Set<String> allowed) {
        Plan plan = first;
        Instant lastChange = Instant.now();
        Instant lastUnsurprising = lastChange;
        int rounds = 0;
        while (true) {
            List<String> obstacles = obstacles(plan, allowed);
            if (!obstacles.isEmpty()) {
                return failed(plan, obstacles);
            }
            List<String> surprises = surprises(plan, approval, rounds);
            if (!surprises.isEmpty()) {
                if (isOver(lastUnsurprising, patience.surprise())) {
                    return failed(plan, surprises);
                }
                pause("looking again, to see whether a difference passes");
            } else if (!plan.changes().isEmpty()) {
                List<String> errors = round(++rounds, plan);
                if (!errors.isEmpty()) {
                    return failed(plan, errors);
                }
                lastChange = Instant.now();
                events.activity("observing the result");
            } else if (plan.deferred().isEmpty() && plan.symptoms().isEmpty()) {
                return new Outcome(Outcome.Ending.DONE, List.copyOf(applied), plan, List.of());
            } else if (isOver(lastChange, patience.health())) {
                return failed(plan, illness(plan));
            } else {
                pause("waiting: " + awaited(plan));
            }
            if (surprises.isEmpty()) {
                lastUnsurprising = Instant.now();
            }
            plan = subject.replan();
        }
    }

    /** Failed checks are left out: they were passed before the first change, and a half-made cluster may trip them. */
    private List<String> obstacles(Plan plan, Set<String> allowed) {
        if (!subject.isLocked()) {
            return List.of("the connection that holds the lock was lost; run apply again");
        }
        Stream<String> refusals = plan.problems().stream()
                .filter(problem -> problem.kind() == Problem.Kind.REFUSAL || problem.kind() == Problem.Kind.ACCESS)
                .map(problem -> problem.target() + ": " + problem.message());
        return Stream.concat(refusals, missingConsents(plan, allowed).stream()).toList();
    }

    static List<String> missingConsents(Plan plan, Set<String> allowed) {
        return plan.changes().stream()
                .flatMap(change -> change.consent().filter(kind -> !allowed.contains(kind)).stream()
                        .map(kind -> "%s: \"%s\" needs --allow %s".formatted(change.target(), change.title(), kind)))
                .toList();
    }

    private List<String> surprises(Plan plan, Approval approval, int rounds) {
        List<String> surprises = new ArrayList<>();
        for (Change change : approval.exceededBy(plan)) {
            surprises.add(describe(change) + " goes beyond the approved plan; run apply again to review it");
        }
        for (Change change : plan.changes()) {
            boolean again = !change.cleansUp() && closed.containsKey(identity(change));
            if (again || rounds >= MOST_ROUNDS) {
                surprises.add(describe(change) + " was done, but the difference is still there\n" + change.diff());
            }
        }
        return surprises;
    }

    /**
     * Returns the errors that end the run. A worker that went silent does not, since the next observation skips it,
     * unless it went silent in a restart or its turn, which may do the same to the next host.
     */
    private List<String> round(int number, Plan plan) {
        List<String> unprepared = Preflight.prepare(plan).stream()
                .map(Problem::message)
                .distinct()
                .toList();
        if (!unprepared.isEmpty()) {
            return unprepared;
        }
        events.roundStarted(number, plan.changes());
        Round.Report report = new Round(fleet, events, rollout, subject::isLocked).run(plan.changes());
        applied.addAll(report.done());
        // A process may rightly need starting again later: each restart of the API can end the leaders.
        closed.values().removeIf(change -> change.diff().isEmpty());
        report.done().forEach(change -> closed.put(identity(change), change));
        if (report.failed().stream().anyMatch(Round.Failed::hostLost)) {
            subject.awaitStraySteps();
        }
        Set<Target> drained = report.done().stream()
                .filter(change -> change.disruption().exceeds(Disruption.RESTART))
                .map(Change::target)
                .collect(Collectors.toSet());
        return report.failed().stream()
                .filter(failure -> !failure.hostLost()
                        || failure.change().disruption() != Disruption.NONE
                        || drained.contains(failure.change().target()))
                .map(Round.Failed::toString)
                .toList();
    }

    private List<String> illness(Plan plan) {
        List<String> errors = new ArrayList<>();
        Set<Script> shown = new HashSet<>();
        for (Symptom symptom : plan.symptoms()) {
            boolean fresh = shown.add(symptom.evidence().with("witness", symptom.witness()));
            errors.add(symptom.target() + ": " + symptom.message() + (fresh ? "\n" + evidence(symptom) : ""));
        }
        plan.deferred().forEach(later -> errors.add(later.target() + ": gave up waiting until " + later.after()));
        return errors.stream().distinct().toList();
    }

    private String evidence(Symptom symptom) {
        try {
            Result result = fleet.shell(symptom.witness()).read(symptom.evidence(), EVIDENCE_DEADLINE);
            return (result.stdout() + result.stderr()).strip();
        } catch (RemoteException e) {
            return "no evidence: " + e.getMessage();
        }
    }

    private static String awaited(Plan plan) {
        return plan.symptoms().stream()
                .findFirst()
                .map(symptom -> symptom.target() + ": " + symptom.message())
                .orElseGet(() -> plan.deferred().getFirst().target() + ": until "
                        + plan.deferred().getFirst().after());
    }

    private void pause(String why) {
        events.activity(why);
        try {
            Thread.sleep(patience.poll());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted");
        }
    }

    private static boolean isOver(Instant start, Duration time) {
        return Instant.now().isAfter(start.plus(time));
    }

    private static String describe(Change change) {
        return "%s: \"%s\" (%s)".formatted(change.target(), change.title(), String.join("; ", change.reasons()));
    }

    private static String identity(Change change) {
        return describe(change) + change.diff();
    }

    private Outcome failed(Plan plan, List<String> errors) {
        return new Outcome(Outcome.Ending.FAILED, List.copyOf(applied), plan, errors);
    }
}
