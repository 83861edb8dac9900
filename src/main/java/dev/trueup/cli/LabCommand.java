package dev.trueup.cli;

import dev.trueup.lab.Lab;
import dev.trueup.lab.LabSettings;
import dev.trueup.lab.Labs;
import dev.trueup.lab.Program;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lab}: the commands on the user's own lab. */
@Command(
        name = "lab",
        description = "Runs a cluster on three local hosts, to try trueup. Needs Linux and root.",
        subcommands = LabUpCommand.class)
final class LabCommand {
    private static final String NAME = "lab";

    @Spec
    private CommandSpec command;

    @Command(name = "down", description = "Removes the lab and everything that it made.")
    void down(@Option(names = "--keep-cache", description = "Keep the built disks and images.") boolean keepCache) {
        lab().down();
        if (!keepCache) {
            Labs.removeCache(settings());
        }
        command.commandLine().getOut().println("The lab is gone.");
    }

    @Command(
            name = "ssh",
            description = "Logs in to a lab host, or runs a command there.",
            preprocessor = Verbatim.class)
    int ssh(
            @Parameters(index = "0", paramLabel = "HOST") String host,
            @Parameters(index = "1..*", paramLabel = "COMMAND") @Nullable List<String> words) {
        return lab().ssh(host, Objects.requireNonNullElse(words, List.of())).runAttached();
    }

    @Command(name = "kubectl", description = "Runs kubectl against the lab's cluster.", preprocessor = Verbatim.class)
    int kubectl(@Parameters(paramLabel = "ARGUMENT", arity = "1..*") List<String> arguments) {
        return lab().kubectl(arguments).runAttached();
    }

    @Command(
            name = "run",
            description = "Runs a program of this machine in the lab's network.",
            preprocessor = Verbatim.class)
    int run(@Parameters(paramLabel = "COMMAND", arity = "1..*") List<String> words) {
        return Program.of(lab().networkPrefix(), words).runAttached();
    }

    Lab lab() {
        return new Lab(settings(), NAME);
    }

    void progress(String line) {
        PrintWriter err = command.commandLine().getErr();
        err.println("lab: " + line);
        err.flush();
    }

    private LabSettings settings() {
        return LabSettings.from(System.getenv(), this::progress);
    }

    /** Hands every argument to the other program, options included, unless the only one asks for help. */
    static final class Verbatim implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli chose Stack.
        public boolean preprocess(
                Stack<String> arguments, CommandSpec spec, ArgSpec argument, Map<String, Object> info) {
            boolean help = arguments.equals(List.of("--help")) || arguments.equals(List.of("-h"));
            if (!help && !arguments.isEmpty() && !arguments.peek().equals("--")) {
                arguments.push("--");
            }
            return false;
        }
    }
}
