package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.parts.Consent;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Outcome;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code trueup apply}. */
@Command(name = "apply", description = "Make the cluster match the file: install, repair or reconfigure it.")
final class ApplyCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private LimitOption limit;

    @Mixin
    private OnlyOption only;

    @Mixin
    private ConsentOptions consent;

    @Override
    public Integer call() {
        Set<String> allowed = consent.allowed(Consent.ALL);
        ClusterSpec spec = cluster.load();
        Scope scope = limit.scope(spec);
        return cluster.connect(spec, run -> {
            var dialogue = new Dialogue(run.screen(), new Confirmation.YesOrNo(consent.yes(), run.prompter()));
            Outcome outcome =
                    run.workflow().apply(only.narrow(scope, run.workflow()), allowed, ClusterRun.holder(), dialogue);
            return run.conclude(dialogue, outcome, success(spec, outcome));
        });
    }

    private String success(ClusterSpec spec, Outcome outcome) {
        String state = "Cluster " + spec.name() + " matches its file"
                + (limit.isGiven() || only.isGiven()
                        ? ", as far as " + (limit.isGiven() ? "--limit" : "--only") + " reaches."
                        : " and is healthy.");
        return outcome.applied().isEmpty()
                ? state
                : state + "\nNext, with the same file: 'trueup status', or 'trueup kubeconfig --merge' for kubectl.";
    }
}
