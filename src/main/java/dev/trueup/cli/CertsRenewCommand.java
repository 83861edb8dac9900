package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Requests;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Outcome;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code trueup certs renew}. */
@Command(name = "renew", description = "Apply the file, and renew the certificates however long they still last.")
final class CertsRenewCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private LimitOption limit;

    @Mixin
    private ConsentOptions consent;

    @Override
    public Integer call() {
        // They would be the list's, and this would then act on the default file.
        if (!command.parent().commandLine().getParseResult().matchedOptions().isEmpty()) {
            throw new CommandException("put the options after 'renew', as in: trueup certs renew -f FILE");
        }
        Set<String> allowed = consent.allowed(Consent.ALL);
        ClusterSpec spec = cluster.load();
        Scope scope = limit.scope(spec);
        return cluster.connect(spec, run -> {
            var dialogue = new Dialogue(run.screen(), new Confirmation.YesOrNo(consent.yes(), run.prompter()));
            Outcome outcome = run.workflow()
                    .with(new Requests(false, Set.of(), Set.of(), true))
                    .apply(scope, allowed, ClusterRun.holder(), dialogue);
            return run.conclude(
                    dialogue,
                    outcome,
                    "The certificates are renewed and in use" + (limit.isGiven() ? ", as far as --limit reaches." : ".")
                            + "\nKubeconfigs that you fetched earlier keep their dates; 'trueup kubeconfig' gives a new one.");
        });
    }
}
