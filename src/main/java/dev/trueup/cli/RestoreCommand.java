package dev.trueup.cli;

import dev.trueup.parts.Consent;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.backup.Archive;
import dev.trueup.workflow.recovery.Restore;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code trueup restore}. */
@Command(
        name = "restore",
        description = "Put the cluster back to a backup. Needs the cluster's name typed, or --allow restore.")
final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ARCHIVE", description = "A file that trueup backup wrote.")
    private Path file;

    @Option(names = "--identity", paramLabel = "FILE", description = "The age key for an encrypted archive.")
    private Optional<Path> identity = Optional.empty();

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private ConfirmDeadOption dead;

    @Mixin
    private ConsentOptions consent;

    @Override
    public Integer call() {
        Set<String> allowed = consent.allowed(
                Stream.concat(Stream.of(Restore.CONSENT), Consent.ALL.stream()).toList());
        ClusterSpec spec = cluster.load();
        var restore = new Restore(spec, Archive.verify(file, identity), dead.names());
        return cluster.connect(spec, run -> {
            var confirmation = new Confirmation.TypedName(
                    Restore.CONSENT, allowed.contains(Restore.CONSENT), consent.yes(), spec.name(), run.prompter());
            var dialogue = new Dialogue(run.screen(), confirmation);
            Outcome outcome =
                    run.workflow().exclusively(ClusterRun.holder(), locked -> restore.run(locked, allowed, dialogue));
            return run.conclude(
                    dialogue,
                    outcome,
                    "Cluster " + spec.name() + " is back at "
                            + restore.archive().manifest().created() + " and is healthy.");
        });
    }
}
