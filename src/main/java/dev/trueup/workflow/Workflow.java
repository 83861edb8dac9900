package dev.trueup.workflow;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Approval;
import dev.trueup.engine.ClusterLock;
import dev.trueup.engine.Events;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.Round;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.observe.Observer;
import dev.trueup.workflow.preflight.Preflight;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What trueup can do with a cluster. */
public final class Workflow {
    private final ClusterSpec spec;
    private final Fleet fleet;
    private final Events events;
    private final Observer observer;
    private final Planner planner;

    public Workflow(ClusterSpec spec, Fleet fleet, ArtifactStore artifacts, Events events) {
        List<Part> parts = Parts.all(artifacts);
        this.spec = spec;
        this.fleet = fleet;
        this.events = events;
        this.observer = new Observer(spec, fleet, parts);
        this.planner = new Planner(spec, parts);
    }

    /** What --only takes. */
    public List<String> partNames() {
        return planner.parts().stream().map(Part::name).distinct().toList();
    }

    /** Changes nothing. */
    public Plan plan(Scope scope) {
        return checkedPlan(observe(), scope);
    }

    /**
     * Makes the cluster what the file says.
     *
     * @param allowed the kinds of consent that were given
     * @param holder the name that a second run is told
     */
    public Outcome apply(Scope scope, Set<String> allowed, String holder, Operator operator) {
        try (ClusterLock lock = Exclusive.enter(spec, fleet, observer, events, holder)) {
            Facts facts = observe();
            Plan plan = checkedPlan(facts, scope);
            Convergence rounds = new Convergence(
                    new LockedCluster(scope, lock), fleet, events, Rollout.of(spec), Convergence.Patience.USUAL);
            return Gate.pass(plan, allowed, operator, events)
                    .orElseGet(() -> rounds.run(plan, new Approval(plan, idleTargets(facts)), allowed));
        }
    }

    /** Takes the cluster off its hosts. */
    public Outcome reset(Scope scope, String holder, Operator operator) {
        try (ClusterLock lock = Exclusive.enter(spec, fleet, observer, events, holder)) {
            events.activity("observing the hosts");
            Plan plan = Reset.plan(spec, observer.observeHosts(), scope);
            return Gate.pass(plan, Set.of(), operator, events)
                    .orElseGet(() ->
                            Reset.run(plan, new Round(fleet, events, Rollout.ONE_AT_A_TIME, lock::isHeld), events));
        }
    }

    public Status status() {
        Facts facts = observe();
        return StatusReport.of(spec, facts, planner.plan(facts));
    }

    public AdminCredentials adminCredentials() {
        return AdminCredentials.read(spec, fleet);
    }

    private Facts observe() {
        events.activity("observing the hosts and the API");
        return observer.observe();
    }

    private Plan checkedPlan(Facts facts, Scope scope) {
        Plan plan = planner.plan(facts, scope);
        return Situation.of(spec, facts)
                .filter(_ -> !plan.changes().isEmpty())
                .map(situation -> plan.withProblems(Preflight.run(fleet, situation, plan)))
                .orElse(plan);
    }

    /** Targets on which nothing of the user's can be running yet. */
    private Set<Target> idleTargets(Facts facts) {
        Set<Target> idle = Host.observed(spec, facts).stream()
                .filter(host -> !Membership.hasSeenApi(host))
                .map(Host::target)
                .collect(Collectors.toCollection(HashSet::new));
        if (facts.api() instanceof Fact.Absent<ApiFacts>) {
            idle.add(Target.CLUSTER);
        }
        return idle;
    }

    private final class LockedCluster implements Convergence.Subject {
        private final Scope scope;
        private final ClusterLock lock;

        LockedCluster(Scope scope, ClusterLock lock) {
            this.scope = scope;
            this.lock = lock;
        }

        @Override
        public Plan replan() {
            return planner.plan(observer.observe(), scope);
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
