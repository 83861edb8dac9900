package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code trueup reset}. */
@Command(
        name = "reset",
        description = "Take the cluster off its hosts. Needs the cluster's name typed, or --allow reset.")
final class ResetCommand implements Callable<Integer> {
    private static final String RESET = "reset";

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private LimitOption limit;

    @Mixin
    private ConsentOptions consent;

    @Override
    public Integer call() {
        boolean allowed = consent.allowed(List.of(RESET)).contains(RESET);
        ClusterSpec spec = cluster.load();
        Scope scope = limit.scope(spec);
        String success = "Cluster " + spec.name() + " is off " + (limit.isGiven() ? "the named" : "its")
                + " hosts. 'trueup apply' installs them again.";
        return cluster.connect(spec, run -> {
            var dialogue = new Dialogue(
                    run.screen(),
                    new Confirmation.TypedName(RESET, allowed, consent.yes(), spec.name(), run.prompter()));
            return run.conclude(dialogue, run.workflow().reset(scope, ClusterRun.holder(), dialogue), success);
        });
    }
}
