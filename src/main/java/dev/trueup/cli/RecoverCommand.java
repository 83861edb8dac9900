package dev.trueup.cli;

import dev.trueup.parts.Consent;
import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.recovery.Recover;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code trueup recover}. */
@Command(name = "recover", description = "Rebuild an etcd that has lost its quorum from its freshest surviving member.")
final class RecoverCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private ConfirmDeadOption dead;

    @Mixin
    private ConsentOptions consent;

    @Override
    public Integer call() {
        Set<String> allowed = consent.allowed(Consent.ALL);
        var recover = new Recover(cluster.load(), dead.names());
        return cluster.connect(recover.spec(), run -> {
            var dialogue = new Dialogue(run.screen(), new Confirmation.YesOrNo(consent.yes(), run.prompter()));
            Outcome outcome =
                    run.workflow().exclusively(ClusterRun.holder(), locked -> recover.run(locked, allowed, dialogue));
            return run.conclude(
                    dialogue, outcome, "Cluster " + run.spec().name() + " has a quorum again and is healthy.");
        });
    }
}
