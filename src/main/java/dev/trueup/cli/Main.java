package dev.trueup.cli;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point, and the list of commands. */
@Command(
        name = "trueup",
        description = "Installs and repairs Kubernetes clusters over SSH.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {
            InitCommand.class,
            ValidateCommand.class,
            PlanCommand.class,
            ApplyCommand.class,
            StatusCommand.class,
            DoctorCommand.class,
            KubeconfigCommand.class,
            RemoveCommand.class,
            MaintainCommand.class,
            CertsCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            RecoverCommand.class,
            EtcdCommand.class,
            ResetCommand.class,
            LabCommand.class,
            CommandLine.HelpCommand.class,
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(run(
                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                args));
    }

    /** Runs one command line and returns its {@link ExitCode}. Results go to {@code out}, the rest to {@code err}. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        var errors = new ErrorReporter(out, err, OutputOption.asksForJson(args), System.getenv("TRUEUP_DEBUG") != null);
        try {
            return new CommandLine(new Main())
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((mistake, _) -> errors.usage(mistake))
                    .setExecutionExceptionHandler((failure, _, _) -> errors.failure(failure))
                    .execute(args);
        } catch (RuntimeException | Error failure) {
            return errors.failure(failure);
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** The version in the jar's manifest. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"trueup " + Objects.requireNonNullElse(version, "(unpackaged)")};
        }
    }
}
