package dev.trueup.lab;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A local command line, with its environment and input. */
public final class Program {
    private static final Duration DEADLINE = Duration.ofMinutes(45);

    private final ProcessBuilder builder;
    private String input = "";

    private Program(List<String> words) {
        builder = new ProcessBuilder(words);
    }

    public static Program of(String... words) {
        return new Program(List.of(words));
    }

    public static Program of(List<String> prefix, String... words) {
        return of(prefix, List.of(words));
    }

    public static Program of(List<String> prefix, List<String> words) {
        return new Program(Stream.concat(prefix.stream(), words.stream()).toList());
    }

    /** The lab's scripts, joined in order and run by one shell under {@code prefix}. */
    static Program script(List<String> prefix, String... resources) {
        String text = Stream.of(resources).map(LabFiles::resource).collect(Collectors.joining("\n"));
        // A root shell's own umask and PATH would otherwise end up in hosts' disks and chroots.
        return of(prefix, "sh", "-euc", "umask 022\n" + text, resources[resources.length - 1])
                .env(Map.of("PATH", Machine.searchPath(), "LC_ALL", "C"));
    }

    /** A prefix that waits for an earlier command with the same lock, which a killed trueup may have left running. */
    static List<String> oneAtATime(Path lock) {
        return List.of("flock", "--close", lock.toString());
    }

    public Program env(Map<String, ?> variables) {
        variables.forEach((name, value) -> builder.environment().put(name, value.toString()));
        return this;
    }

    public Program input(String text) {
        input = text;
        return this;
    }

    public Program input(Path file) {
        builder.redirectInput(file.toFile());
        return this;
    }

    /** Runs to the end and collects the output. */
    public Output run() {
        Process process = start();
        try {
            Future<String> stdout = collect(process.getInputStream());
            Future<String> stderr = collect(process.getErrorStream());
            if (!process.waitFor(DEADLINE)) {
                throw new LabException(name() + " did not end within " + DEADLINE.toMinutes() + " minutes");
            }
            return new Output(process.exitValue(), stdout.get(), stderr.get());
        } catch (ExecutionException e) {
            throw new LabException("could not read the output of " + name(), e);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            process.destroyForcibly();
        }
    }

    /** Runs on this process's terminal and returns the exit code. */
    public int runAttached() {
        builder.inheritIO();
        try {
            return start().waitFor();
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Starts the program and feeds it its input; the caller reads its output. */
    public Process start() {
        try {
            Process process = builder.start();
            Thread.ofVirtual().start(() -> feed(process));
            return process;
        } catch (IOException e) {
            throw new LabException("could not start " + name() + ": " + e.getMessage(), e);
        }
    }

    private void feed(Process process) {
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(StandardCharsets.UTF_8));
        } catch (IOException _) {
            // A program may end without reading its input; its exit code tells the rest.
        }
    }

    private static Future<String> collect(InputStream stream) {
        var text = new FutureTask<>(() -> new String(stream.readAllBytes(), StandardCharsets.UTF_8));
        Thread.ofPlatform().daemon().start(text);
        return text;
    }

    private LabException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new LabException("interrupted while waiting for " + name(), cause);
    }

    private String name() {
        return builder.command().getFirst();
    }
}
