package dev.trueup.cli;

import dev.trueup.input.ClusterFile;
import dev.trueup.input.Reading;
import dev.trueup.input.StarterFile;
import dev.trueup.input.Surroundings;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trueup init}. */
@Command(name = "init", description = "Write a cluster file to start from.", sortOptions = false)
final class InitCommand implements Callable<Integer> {
    @Option(
            names = "--control-plane",
            required = true,
            split = ",",
            paramLabel = "[NAME=]ADDRESS",
            description = "A control-plane host; repeatable. Without --worker they run the workloads too.")
    private List<String> controlPlanes = new ArrayList<>();

    @Option(names = "--worker", split = ",", paramLabel = "[NAME=]ADDRESS", description = "A worker; repeatable.")
    private List<String> workers = new ArrayList<>();

    @Option(names = "--user", paramLabel = "USER", description = "The SSH user (default: as in ssh_config).")
    private Optional<String> user = Optional.empty();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            defaultValue = "my-cluster",
            description = "The cluster's name (default: ${DEFAULT-VALUE}).")
    private String name;

    @Option(
            names = "--kubernetes",
            paramLabel = "VERSION",
            defaultValue = StarterFile.DEFAULT_KUBERNETES,
            description = "The Kubernetes release (default: ${DEFAULT-VALUE}).")
    private String kubernetes;

    @Option(names = "--force", description = "Overwrite an existing file.")
    private boolean force;

    @Mixin
    private ClusterFileOption file;

    @Mixin
    private OutputOption output;

    @Override
    public Integer call() throws IOException {
        String text = new StarterFile(name, kubernetes, user, controlPlanes, workers).text();
        Reading reading = ClusterFile.parse(text, file.path().toString(), new Surroundings(Path.of(""), Map.of()));
        // Lines and columns would point into a file that the user has not seen.
        reading.problems()
                .forEach(problem ->
                        output.err().println(problem.severity() + ": " + problem.field() + ": " + problem.message()));
        if (reading.spec().isEmpty()) {
            throw new CommandException(
                    "the options do not describe a valid cluster; nothing was written",
                    Map.of("problems", reading.problems()));
        }
        write(text);
        if (output.isJson()) {
            output.printJson(Map.of("file", file.path().toString()));
        } else {
            output.out().println("Wrote " + file.path() + ". Look it over, then run 'trueup plan'.");
        }
        return ExitCode.OK;
    }

    private void write(String text) throws IOException {
        try {
            if (force) {
                Files.writeString(file.path(), text);
            } else {
                Files.writeString(file.path(), text, StandardOpenOption.CREATE_NEW);
            }
        } catch (FileAlreadyExistsException e) {
            throw new CommandException(file.path() + " exists; --force overwrites it");
        }
    }
}
