package dev.trueup.cli;

import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Scope;
import dev.trueup.parts.Requests;
import dev.trueup.spec.ClusterSpec;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code trueup plan}. */
@Command(name = "plan", description = "Show how the cluster differs from the file. Changes nothing.")
final class PlanCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private LimitOption limit;

    @Mixin
    private OnlyOption only;

    @Option(names = "--prune", description = "Also plan the removal of the hosts that have left the file.")
    private boolean prune;

    @Option(names = "--detailed-exitcode", description = "Exit with 2 if there are differences.")
    private boolean detailed;

    @Override
    public Integer call() {
        ClusterSpec spec = cluster.load();
        Scope scope = limit.scope(spec);
        return cluster.connect(spec, run -> {
            Plan plan = run.workflow()
                    .with(new Requests(prune, Set.of(), Set.of(), false))
                    .plan(only.narrow(scope, run.workflow()));
            run.print(() -> run.screen().planText().render(plan), () -> json(run, plan));
            return exitCode(plan, detailed);
        });
    }

    static int exitCode(Plan plan, boolean detailed) {
        if (detailed && plan.hasDifferences()) {
            return ExitCode.DIFFERENCES;
        }
        boolean sawEveryHost = plan.unreachable().isEmpty()
                && plan.problems().stream().noneMatch(problem -> problem.kind() == Problem.Kind.ACCESS);
        return sawEveryHost ? ExitCode.OK : ExitCode.UNREACHABLE_HOSTS;
    }

    private static ObjectNode json(ClusterRun run, Plan plan) {
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("cluster", run.spec().name());
        json.setAll(new PlanJson(run.scrub()).render(plan));
        return json.put("log", run.log().path().toString());
    }
}
