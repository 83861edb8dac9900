package dev.trueup.workflow.preflight;

import dev.trueup.engine.Change;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The checks that must ask somebody: of ports, images and artifacts. They run only for what the plan will change. */
public final class Preflight {
    private Preflight() {}

    /** A plan with the problems that these checks find. */
    public static Plan checked(Fleet fleet, ClusterSpec spec, Facts facts, Function<Facts, Plan> planner) {
        Plan plan = planner.apply(facts);
        return Situation.of(spec, facts)
                .filter(_ -> !plan.changes().isEmpty())
                .map(situation -> plan.withProblems(run(fleet, situation, plan)))
                .orElse(plan);
    }

    private static List<Problem> run(Fleet fleet, Situation situation, Plan plan) {
        Set<Target> changed = plan.changes().stream().map(Change::target).collect(Collectors.toSet());
        List<Host> newcomers = situation.hosts().stream()
                .filter(host -> changed.contains(host.target()) && Membership.isNewcomer(host))
                .filter(host -> HostChecks.hasItsAddress(host) && HostChecks.hasItsAddress(situation.controlPlane()))
                .toList();
        List<Supplier<List<Problem>>> checks = List.of(
                () -> PortChecks.run(
                        fleet,
                        situation.controlPlane(),
                        newcomers.stream()
                                .filter(situation.workersOnly()::contains)
                                .toList()),
                () -> PortChecks.betweenMembers(fleet, Etcd.hosts(situation), newcomers),
                () -> ImageChecks.run(fleet, situation, changed),
                () -> ofSteps(fleet, plan));
        return Parallel.flatMap(checks, Supplier::get);
    }

    /** Whether what the plan's steps need from outside the cluster is there. */
    public static List<Problem> ofSteps(Fleet fleet, Plan plan) {
        return steps(plan, step -> step.check(fleet));
    }

    /** Whether these targets can get the images of a spec that nothing has rendered yet. */
    public static List<Problem> ofImages(Fleet fleet, ClusterSpec spec, Facts seen, Set<Target> targets) {
        Facts facts = new Facts(seen.hosts(), seen.silent(), seen.api(), Map.of(), seen.endpoint(), seen.lead());
        return Situation.of(spec, facts)
                .map(situation -> ImageChecks.run(fleet, situation, targets))
                .orElse(List.of());
    }

    /** Downloads and verifies what the plan's steps will need. */
    public static List<Problem> prepare(Plan plan) {
        return steps(plan, Step::prepare);
    }

    private static List<Problem> steps(Plan plan, Consumer<Step> action) {
        return Parallel.flatMap(plan.changes(), change -> {
            try {
                change.steps().forEach(action);
                return List.of();
            } catch (Failure e) {
                return List.of(new Problem(Problem.Kind.CHECK, Target.CLUSTER, String.valueOf(e.getMessage())));
            }
        });
    }
}
