package dev.trueup.cli;

import dev.trueup.workflow.backup.Archiver;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code trueup backup}. */
@Command(name = "backup", description = "Save etcd's data and the cluster's keys in one file.")
final class BackupCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "A new file (default: one in backup.directory).")
    private Optional<Path> file = Optional.empty();

    @Override
    public Integer call() {
        return cluster.connect(cluster.load(), run -> {
            Archiver.Taken taken = run.workflow()
                    .exclusively(
                            ClusterRun.holder(), locked -> run.archiver().take(run.spec(), locked.observe(), file));
            run.print(() -> text(taken), () -> json(run, taken));
            return ExitCode.OK;
        });
    }

    private static String text(Archiver.Taken taken) {
        return "Wrote %s (%d KiB, revision %d).\n%s\n"
                .formatted(
                        taken.file(),
                        Math.ceilDiv(taken.size(), 1024),
                        taken.revision(),
                        taken.encrypted()
                                ? "It is encrypted; restore needs --identity."
                                : "It holds the cluster's keys and Secrets; backup.recipients would encrypt it.");
    }

    private static ObjectNode json(ClusterRun run, Archiver.Taken taken) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("cluster", run.spec().name())
                .put("file", taken.file().toString())
                .put("size", taken.size())
                .put("encrypted", taken.encrypted())
                .put("revision", taken.revision())
                .put("member", taken.member())
                .put("log", run.log().path().toString());
    }
}
