package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Requests;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.workflow.Outcome;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trueup apply}. */
@Command(name = "apply", description = "Make the cluster match the file: install, repair, reconfigure or upgrade it.")
final class ApplyCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private LimitOption limit;

    @Mixin
    private OnlyOption only;

    @Mixin
    private ConsentOptions consent;

    @Option(names = "--prune", description = "Drain, remove and clean the hosts that have left the file.")
    private boolean prune;

    @Option(names = "--replace", paramLabel = "HOST", description = "Drain and clean this host, and install it again.")
    private @Nullable String replace;

    @Override
    public Integer call() {
        Set<String> allowed = consent.allowed(Consent.ALL);
        ClusterSpec spec = cluster.load();
        Scope scope = limit.scope(spec);
        var requests = new Requests(prune, Set.of(), replaced(spec), false);
        return cluster.connect(spec, run -> {
            var dialogue = new Dialogue(run.screen(), new Confirmation.YesOrNo(consent.yes(), run.prompter()));
            Outcome outcome = run.workflow()
                    .with(requests)
                    .apply(only.narrow(scope, run.workflow()), allowed, ClusterRun.holder(), dialogue);
            return run.conclude(dialogue, outcome, success(spec, outcome));
        });
    }

    private Set<String> replaced(ClusterSpec spec) {
        if (replace == null) {
            return Set.of();
        }
        List<String> known = spec.hosts().stream().map(HostSpec::name).toList();
        if (!known.contains(replace)) {
            throw new CommandException("--replace names \"" + replace + "\", but it takes one of the file's hosts: "
                    + String.join(", ", known));
        }
        if (limit.isGiven() || only.isGiven()) {
            throw new CommandException(
                    "--replace cannot be narrowed with --limit or --only, since the other hosts must follow");
        }
        return Set.of(replace);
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
