package dev.trueup.workflow.turns;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Step;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HooksSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the user's commands around a drain. */
final class Hooks {
    private static final int EVIDENCE_BYTES = 2000;

    private final ClusterSpec spec;
    private final Host host;

    Hooks(ClusterSpec spec, Host host) {
        this.spec = spec;
        this.host = host;
    }

    /** The operator's machine comes first on the way out, and last on the way back. */
    List<Step> before() {
        return steps("hooks.beforeDrain", spec.hooks().beforeDrain());
    }

    List<Step> after() {
        return steps("hooks.afterDrain", spec.hooks().afterDrain()).reversed();
    }

    /** For the plan, so that nobody approves a command unseen. */
    static List<String> describe(HooksSpec.Hook hook) {
        return Stream.concat(
                        hook.local().map(command -> "runs on this machine: " + command.strip()).stream(),
                        hook.host().map(command -> "runs on the host: " + command.strip()).stream())
                .toList();
    }

    /** A script that runs a user's command with the variables that name the host. */
    Script onHost(String command) {
        Script script = Script.of(Hooks.class, "run-command").with("command", command);
        for (Map.Entry<String, String> variable : variables().entrySet()) {
            script = script.with(variable.getKey(), variable.getValue());
        }
        return script;
    }

    private List<Step> steps(String field, HooksSpec.Hook hook) {
        Duration timeout = spec.hooks().timeout();
        List<Step> steps = new ArrayList<>();
        hook.local().ifPresent(command -> steps.add(naming(field + ".local", _ -> runLocally(command, timeout))));
        hook.host()
                .ifPresent(command -> steps.add(naming(
                        field + ".host",
                        RunScript.on(host.name(), onHost(command)).within(timeout))));
        return steps;
    }

    private static Step naming(String field, Step step) {
        return context -> {
            try {
                step.run(context);
            } catch (Failure e) {
                throw new Failure(field + ": " + e.getMessage());
            }
        };
    }

    private Map<String, String> variables() {
        return Map.of("TRUEUP_CLUSTER", spec.name(), "TRUEUP_HOST", host.name(), "TRUEUP_ADDRESS", host.address());
    }

    private void runLocally(String command, Duration timeout) {
        try {
            // A file, since a pipe would wait for whatever the command leaves running.
            Path output = Files.createTempFile("trueup-hook-", ".log");
            try {
                ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", command)
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile());
                shell.environment().putAll(variables());
                Process process = shell.start();
                process.getOutputStream().close();
                if (!process.waitFor(timeout)) {
                    List<ProcessHandle> children = process.descendants().toList();
                    process.destroyForcibly();
                    children.forEach(ProcessHandle::destroyForcibly);
                    throw new Failure("ran out of time" + tail(output));
                }
                if (process.exitValue() != 0) {
                    throw new Failure("exited with " + process.exitValue() + tail(output));
                }
            } finally {
                Files.deleteIfExists(output);
            }
        } catch (IOException e) {
            throw new Failure("could not be run: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted");
        }
    }

    private static String tail(Path output) throws IOException {
        try (InputStream in = Files.newInputStream(output)) {
            in.skipNBytes(Math.max(0, Files.size(output) - EVIDENCE_BYTES));
            String text = new String(in.readNBytes(EVIDENCE_BYTES), StandardCharsets.UTF_8).strip();
            return text.isEmpty() ? "" : ":\n" + text;
        }
    }
}
