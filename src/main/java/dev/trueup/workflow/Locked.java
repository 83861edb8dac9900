package dev.trueup.workflow;

import dev.trueup.engine.Approval;
import dev.trueup.engine.ClusterLock;
import dev.trueup.engine.Events;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.Round;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.observe.Observer;
import dev.trueup.workflow.preflight.Preflight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A cluster whose lock this run holds. */
public final class Locked {
    private final ClusterSpec spec;
    private final Planner planner;
    private final Observer observer;
    private final Fleet fleet;
    private final Events events;
    private final ClusterLock lock;

    Locked(Planner planner, Observer observer, Fleet fleet, Events events, ClusterLock lock) {
        this.spec = planner.spec();
        this.planner = planner;
        this.observer = observer;
        this.fleet = fleet;
        this.events = events;
        this.lock = lock;
    }

    public Facts observe() {
        events.activity("observing the hosts and the API");
        return observer.observe();
    }

    /** Shows a plan, asks, and runs its changes once, with one host disrupted at a time. */
    public Outcome run(Plan plan, Set<String> allowed, Operator operator) {
        return Gate.pass(plan, allowed, operator, events).orElseGet(() -> runOnce(plan));
    }

    /** Plans, asks, and runs rounds until the cluster is what the file says. */
    public Outcome apply(Scope scope, Set<String> allowed, Operator operator) {
        return converge(facts -> planner.plan(facts, scope), allowed, operator);
    }

    /** The same with the scope's parts alone, whatever the others would refuse. */
    public Outcome prepare(Scope scope, Set<String> allowed, Operator operator) {
        return converge(facts -> planner.preparation(facts, scope), allowed, operator);
    }

    private Outcome converge(Function<Facts, Plan> planning, Set<String> allowed, Operator operator) {
        Facts facts = observe();
        Plan plan = Preflight.checked(fleet, spec, facts, planning);
        Convergence rounds =
                new Convergence(new Subject(planning), fleet, events, Rollout.of(spec), Convergence.Patience.USUAL);
        return Gate.pass(plan, allowed, operator, events)
                .orElseGet(() -> rounds.run(plan, new Approval(plan, idleTargets(spec, facts)), allowed));
    }

    /** Targets on which nothing of the user's can be running yet. */
    static Set<Target> idleTargets(ClusterSpec spec, Facts facts) {
        Set<Target> idle = Host.observed(spec, facts).stream()
                .filter(host -> host.spec().isNode() ? !Membership.hasSeenApi(host) : !Etcd.holdsData(host.facts()))
                .map(Host::target)
                .collect(Collectors.toCollection(HashSet::new));
        if (facts.api() instanceof Fact.Absent<ApiFacts>) {
            idle.add(Target.CLUSTER);
        }
        return idle;
    }

    private Outcome runOnce(Plan plan) {
        if (!plan.changes().isEmpty()) {
            events.roundStarted(1, plan.changes());
        }
        Round.Report report = new Round(fleet, events, Rollout.ONE_AT_A_TIME, lock::isHeld).run(plan.changes());
        List<String> errors = new ArrayList<>(
                report.failed().stream().map(Round.Failed::toString).toList());
        if (errors.isEmpty() && report.done().size() < plan.changes().size()) {
            errors.add("the connection that holds the lock was lost; run the command again");
        }
        return new Outcome(errors.isEmpty() ? Outcome.Ending.DONE : Outcome.Ending.FAILED, report.done(), plan, errors);
    }

    private final class Subject implements Convergence.Subject {
        private final Function<Facts, Plan> planning;

        Subject(Function<Facts, Plan> planning) {
            this.planning = planning;
        }

        @Override
        public Plan replan() {
            return planning.apply(observer.observe());
        }

        @Override
        public void awaitStraySteps() {
            Exclusive.awaitSteps(fleet, observer.connect(spec.hosts()), events);
        }

        @Override
        public boolean isLocked() {
            return lock.isHeld();
        }
    }
}
