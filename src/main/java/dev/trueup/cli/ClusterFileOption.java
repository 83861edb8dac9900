package dev.trueup.cli;

import dev.trueup.input.ClusterFile;
import dev.trueup.input.Reading;
import dev.trueup.spec.ClusterSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin for {@code -f FILE}. */
final class ClusterFileOption {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            defaultValue = "cluster.yaml",
            description = "The cluster file (default: cluster.yaml).")
    private Path path;

    Path path() {
        return path;
    }

    Reading read() {
        return ClusterFile.read(path, System.getenv());
    }

    /** Prints the file's problems to stderr, and ends the command if one is an error. */
    ClusterSpec load() {
        return accept(read());
    }

    /** As {@link #load()}, for a file that has been read. */
    ClusterSpec accept(Reading reading) {
        reading.problems().forEach(command.commandLine().getErr()::println);
        return reading.spec()
                .orElseThrow(() -> new CommandException(
                        Files.exists(path)
                                ? path + " is not valid"
                                : "there is no " + path + "; name a file with -f, or write one with 'trueup init'",
                        Map.of("valid", false, "problems", reading.problems())));
    }
}
