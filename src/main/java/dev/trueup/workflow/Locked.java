package dev.trueup.workflow;

import dev.trueup.engine.Approval;
import dev.trueup.engine.ClusterLock;
import dev.trueup.engine.Events;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.Round;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.preflight.Preflight;
import dev.trueup.workflow.turns.Maintenance;
import dev.trueup.workflow.upgrade.Route;
import dev.trueup.workflow.upgrade.Start;
import dev.trueup.workflow.upgrade.Upgrade;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A cluster whose lock this run holds. */
public final class Locked {
    static final String OBSERVING = "observing the hosts and the API";

    private final Leg file;
    private final Proposal.Upgrades upgrades;
    private final Fleet fleet;
    private final Events events;
    private final ClusterLock lock;

    Locked(Leg file, Proposal.Upgrades upgrades, Fleet fleet, Events events, ClusterLock lock) {
        this.file = file;
        this.upgrades = upgrades;
        this.fleet = fleet;
        this.events = events;
        this.lock = lock;
    }

    public Facts observe() {
        events.activity(OBSERVING);
        return file.observer().observe();
    }

    /** Shows a plan, asks, and runs its changes once, with one host disrupted at a time. */
    public Outcome run(Plan plan, Set<String> allowed, Operator operator) {
        return Gate.pass(plan, allowed, operator, events).orElseGet(() -> runOnce(plan, Rollout.ONE_AT_A_TIME));
    }

    /** Plans, asks, and runs rounds until the cluster is what the file says. */
    public Outcome apply(Scope scope, Set<String> allowed, Operator operator) {
        events.activity(OBSERVING);
        Proposal proposal = Proposal.of(file, scope, fleet, upgrades);
        return Gate.pass(proposal.whole(), allowed, operator, events)
                .orElseGet(() -> carryOut(proposal, scope, allowed));
    }

    /** The same at the versions that run, for a run whose plan showed no upgrade. */
    public Outcome repair(Set<String> allowed, Operator operator) {
        events.activity(OBSERVING);
        Leg.Seen seen = file.observeAsItRuns();
        Outcome outcome = converge(subject(seen.leg(), Scope.EVERYTHING, seen.facts()), allowed, operator);
        if (seen.leg().equals(file)) {
            return outcome;
        }
        Findings rest = new Findings();
        rest.notice(Target.CLUSTER, "it runs other versions than its file names; trueup apply changes them");
        return new Outcome(
                outcome.ending(), outcome.applied(), outcome.last().then(rest.toPlan(Map.of())), outcome.errors());
    }

    /** Converges with the scope's parts alone, whatever the others would refuse. Kubelets keep their versions. */
    public Outcome prepare(Scope scope, Set<String> allowed, Operator operator) {
        Facts facts = observe();
        Leg leg = Situation.of(file.spec(), facts)
                .map(situation -> file.to(file.spec().at(file.spec().kubernetes(), Start.held(situation, _ -> true))))
                .orElse(file);
        return converge(new Subject(leg, seen -> leg.planner().preparation(seen, scope), facts), allowed, operator);
    }

    private Outcome converge(Subject subject, Set<String> allowed, Operator operator) {
        Plan plan = Preflight.checked(fleet, subject.leg.spec(), subject.facts, subject.planning);
        Approval approval = new Approval(plan, idleTargets(file.spec(), subject.facts));
        return Gate.pass(plan, allowed, operator, events).orElseGet(() -> subject.converge(plan, approval, allowed));
    }

    Outcome maintain(Maintenance work, Scope scope, Operator operator) {
        events.activity(OBSERVING);
        Leg.Seen seen = file.observeAsItRuns();
        Plan differences = seen.plan();
        Plan plan = Situation.of(seen.leg().spec(), seen.facts())
                .map(situation -> work.plan(situation, differences, scope, fleet, lock::regain))
                .orElse(differences);
        return Gate.pass(plan, Set.of(), operator, events).orElseGet(() -> {
            Outcome outcome = runOnce(plan, Rollout.of(file.spec()));
            if (!mayGoOn(outcome) || plan.changes().isEmpty()) {
                return outcome;
            }
            // With nothing approved, this only waits for health.
            Subject subject = subject(seen.leg(), scope, seen.facts());
            return outcome.then(subject.converge(subject.replan(), new Approval(Plan.EMPTY, Set.of()), Set.of()));
        });
    }

    private Outcome carryOut(Proposal proposal, Scope scope, Set<String> allowed) {
        Facts facts = proposal.start().facts();
        Approval approval = new Approval(proposal.whole(), idleTargets(file.spec(), facts));
        Subject subject = subject(proposal.start().leg(), scope, facts);
        Outcome outcome = runOnce(proposal.precaution(), Rollout.ONE_AT_A_TIME);
        if (mayGoOn(outcome)) {
            outcome = outcome.then(subject.converge(proposal.first(), approval, allowed));
        }
        Optional<Upgrade> upgrade =
                proposal.upgrade().filter(rest -> !rest.stops().isEmpty());
        if (upgrade.isPresent() && mayGoOn(outcome)) {
            outcome = outcome.then(runOnce(upgrade.get().readiness(subject.facts), Rollout.ONE_AT_A_TIME));
            for (Route.Stop stop : upgrade.get().stops()) {
                if (!mayGoOn(outcome)) {
                    break;
                }
                events.activity("bringing the " + (stop.nodes() ? "nodes" : "control plane") + " to " + stop.version());
                subject = subject(file.to(upgrade.get().at(stop, subject.facts)), scope, subject.facts);
                outcome = outcome.then(subject.converge(subject.replan(), approval, allowed));
            }
        }
        return outcome;
    }

    /** An upgrade does not go on past a host that has gone silent. */
    private static boolean mayGoOn(Outcome outcome) {
        return outcome.ending() == Outcome.Ending.DONE
                && outcome.last().unreachable().isEmpty();
    }

    private Subject subject(Leg leg, Scope scope, Facts facts) {
        return new Subject(leg, seen -> leg.planner().plan(seen, scope), facts);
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

    private Outcome runOnce(Plan plan, Rollout rollout) {
        if (!plan.changes().isEmpty()) {
            events.roundStarted(1, plan.changes());
        }
        Round.Report report = new Round(fleet, events, rollout, lock::isHeld).run(plan.changes());
        List<String> errors = new ArrayList<>(
                report.failed().stream().map(Round.Failed::toString).toList());
        if (errors.isEmpty() && report.done().size() < plan.changes().size()) {
            errors.add("the connection that holds the lock was lost; run the command again");
        }
        return new Outcome(errors.isEmpty() ? Outcome.Ending.DONE : Outcome.Ending.FAILED, report.done(), plan, errors);
    }

    private final class Subject implements Convergence.Subject {
        private final Leg leg;
        private final Function<Facts, Plan> planning;
        private Facts facts;

        Subject(Leg leg, Function<Facts, Plan> planning, Facts facts) {
            this.leg = leg;
            this.planning = planning;
            this.facts = facts;
        }

        Outcome converge(Plan plan, Approval approval, Set<String> allowed) {
            return new Convergence(this, fleet, events, Rollout.of(leg.spec()), Convergence.Patience.USUAL)
                    .run(plan, approval, allowed);
        }

        @Override
        public Plan replan() {
            facts = leg.observer().observe();
            return planning.apply(facts);
        }

        @Override
        public void awaitStraySteps() {
            Exclusive.awaitSteps(fleet, leg.observer().connect(leg.spec().hosts()), events);
        }

        @Override
        public boolean isLocked() {
            return lock.isHeld();
        }
    }
}
