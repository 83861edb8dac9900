package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Requests;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code trueup remove}. */
@Command(name = "remove", description = "Apply the file, and drain, remove and clean these hosts, which have left it.")
final class RemoveCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private ConsentOptions consent;

    @Parameters(arity = "1..*", paramLabel = "HOST", description = "The name of a Node or an etcd member.")
    private List<String> names = new ArrayList<>();

    @Override
    public Integer call() {
        Set<String> allowed = consent.allowed(Consent.ALL);
        ClusterSpec spec = cluster.load();
        names.forEach(name -> refuseListed(spec, name));
        var requests = new Requests(false, Set.copyOf(names), Set.of(), false);
        return cluster.connect(spec, run -> {
            var dialogue = new Dialogue(run.screen(), new Confirmation.YesOrNo(consent.yes(), run.prompter()));
            Outcome outcome =
                    run.workflow().with(requests).apply(Scope.EVERYTHING, allowed, ClusterRun.holder(), dialogue);
            return run.conclude(
                    dialogue,
                    outcome,
                    "Cluster " + spec.name() + " matches its file, without " + String.join(", ", names) + ".");
        });
    }

    private static void refuseListed(ClusterSpec spec, String name) {
        if (spec.hosts().stream().anyMatch(host -> host.name().equals(name))) {
            throw new CommandException(
                    name + " is still in the file, so the next apply would add it again; take it out of"
                            + " hosts first, or rebuild it with 'trueup apply --replace " + name + "'");
        }
    }
}
