package dev.trueup.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Approval;
import dev.trueup.engine.Change;
import dev.trueup.engine.ClusterLock;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Quiet;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Requests;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import dev.trueup.workflow.model.ModelFleet;
import dev.trueup.workflow.model.World;
import dev.trueup.workflow.observe.Observer;
import dev.trueup.workflow.upgrade.Upgrade;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** A run of trueup on the model: the real observer, planner, gate and rounds, with the changes of a round one by one. */
public final class ModelRun implements Convergence.Subject {
    /** The model has nothing to wait for. */
    private static final Convergence.Patience NONE =
            new Convergence.Patience(Duration.ZERO, Duration.ZERO, Duration.ZERO);

    private static final Operator AGREES = new Operator() {
        @Override
        public void show(Plan plan) {}

        @Override
        public boolean approves(Plan plan) {
            return true;
        }
    };

    private final ClusterSpec spec;
    private final Fleet fleet;
    private final Observer observer;
    private final Planner planner;
    private final Random schedule;

    /** @param schedule seeds the choice among the orders that a plan allows */
    public ModelRun(World world, String file, long schedule) {
        List<Part> parts = Parts.all(ModelFleet.ARTIFACTS);
        this.spec = Specs.parse(file);
        this.fleet = new ModelFleet(world, spec);
        this.observer = new Observer(spec, fleet, parts);
        this.planner = new Planner(spec, parts);
        this.schedule = new Random(schedule);
    }

    /** Applies a file that must be accepted, and returns the world. */
    public static World applied(World world, String file, long schedule) {
        Outcome outcome = new ModelRun(world, file, schedule).apply();
        assertThat(outcome.errors()).as("the errors of applying%n%s", file).isEmpty();
        return world;
    }

    public Outcome apply() {
        Facts facts = observer.observe();
        Plan plan = oneByOne(planner.plan(facts));
        Set<String> allowed = Set.of(Consent.DECRYPT);
        Convergence rounds = new Convergence(this, fleet, Quiet.EVENTS, Rollout.of(spec), NONE);
        return Gate.pass(plan, allowed, AGREES, Quiet.EVENTS)
                .orElseGet(() -> rounds.run(plan, new Approval(plan, Locked.idleTargets(spec, facts)), allowed));
    }

    /** As the command does it, with its upgrades and its threads. */
    public static Outcome applyWhole(World world, String file, String... limit) {
        ClusterSpec spec = Specs.parse(file);
        Fleet fleet = new ModelFleet(world, spec);
        Backups backups = _ -> _ -> {};
        try (ClusterLock lock = ClusterLock.acquire(fleet, List.of(), "a test")) {
            return new Locked(
                            Leg.of(spec, fleet, Parts.all(ModelFleet.ARTIFACTS, Requests.NONE, backups)),
                            (situation, scope) -> new Upgrade(situation, scope, ModelFleet.ARTIFACTS, backups),
                            fleet,
                            Quiet.EVENTS,
                            lock)
                    .apply(Scope.of(spec, List.of(limit)), Set.of(), AGREES);
        }
    }

    @Override
    public Plan replan() {
        return oneByOne(planner.plan(observer.observe()));
    }

    @Override
    public void awaitStraySteps() {
        throw new IllegalStateException("the model loses no host");
    }

    @Override
    public boolean isLocked() {
        return true;
    }

    /** Threads would choose another order every time, and a failure could not be had again. */
    private Plan oneByOne(Plan plan) {
        List<Change> waiting = new ArrayList<>(plan.changes());
        List<Change> chained = new ArrayList<>();
        while (!waiting.isEmpty()) {
            Set<Milestone> unreached = waiting.stream()
                    .flatMap(change -> change.provides().stream())
                    .collect(Collectors.toSet());
            List<Change> ready = waiting.stream()
                    .filter(change -> Collections.disjoint(change.follows(), unreached))
                    .toList();
            Change next = ready.get(schedule.nextInt(ready.size()));
            waiting.remove(next);
            chained.add(inTurn(next, chained.size()));
        }
        return new Plan(
                chained,
                plan.deferred(),
                plan.problems(),
                plan.notices(),
                plan.symptoms(),
                plan.leftOut(),
                plan.unreachable());
    }

    private static Change inTurn(Change change, int turn) {
        return new Change(
                change.target(),
                change.title(),
                change.reasons(),
                change.diff(),
                change.disruption(),
                change.restarts(),
                change.consent(),
                change.cleansUp(),
                Set.of(new Milestone("turn " + turn, Target.CLUSTER)),
                Set.of(new Milestone("turn " + (turn + 1), Target.CLUSTER)),
                change.steps());
    }
}
