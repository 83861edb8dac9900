package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A local process and its three pipes. */
final class Child {
    // Platform threads: a read from a pipe would hold a virtual thread's carrier.
    private static final ExecutorService PUMPS = Executors.newCachedThreadPool(Thread.ofPlatform()
            .daemon()
            .name("ssh-pipe-", 0)
            .stackSize(256 * 1024)
            .factory());

    private final Process process;
    private final Lines stdout = new Lines();
    private final Lines stderr = new Lines();

    Child(List<String> command, Map<String, String> environment) {
        ProcessBuilder builder = new ProcessBuilder(command);
        // trueup's own variables hold passwords, which SendEnv or a ProxyCommand would pass on.
        builder.environment().keySet().removeIf(name -> name.startsWith("TRUEUP_"));
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new RemoteException(Kind.CONFIGURATION, e.getMessage() + ". trueup needs the OpenSSH client on PATH");
        }
        PUMPS.execute(() -> stdout.drain(process.getInputStream()));
        PUMPS.execute(() -> stderr.drain(process.getErrorStream()));
    }

    Lines stdout() {
        return stdout;
    }

    Lines stderr() {
        return stderr;
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** False when the process no longer reads. */
    boolean send(String text) {
        try {
            OutputStream input = process.getOutputStream();
            input.write(text.getBytes(StandardCharsets.UTF_8));
            input.flush();
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    /** Sends all the input there will be, in the background, so that the caller's deadline holds. */
    void sendAll(String text, InputStream rest) {
        PUMPS.execute(() -> {
            try (rest;
                    OutputStream input = process.getOutputStream()) {
                input.write(text.getBytes(StandardCharsets.UTF_8));
                rest.transferTo(input);
            } catch (IOException _) {
                // The process stopped reading; its output says why.
            }
        });
    }

    void closeInput() {
        sendAll("", InputStream.nullInputStream());
    }

    /** The exit code; empty at the deadline. */
    OptionalInt await(Deadline deadline) {
        try {
            if (process.waitFor(deadline.nanosLeft(), TimeUnit.NANOSECONDS)) {
                return OptionalInt.of(process.exitValue());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return OptionalInt.empty();
    }

    /** Unlike Process.onExit, this does not need the common pool, which callers may fill. */
    void onExit(Runnable action) {
        PUMPS.execute(() -> {
            await(Deadline.after(ChronoUnit.CENTURIES.getDuration()));
            action.run();
        });
    }

    void stopAfter(Duration time) {
        PUMPS.execute(() -> {
            await(Deadline.after(time));
            stop();
        });
    }

    /** Ends the process and leaves what it printed to be read. */
    void stop() {
        process.toHandle().destroy();
    }

    /** Ends the process before its helpers, so that it cannot take a dead askpass for an empty password. */
    void kill() {
        List<ProcessHandle> helpers = process.isAlive() ? process.descendants().toList() : List.of();
        process.toHandle().destroyForcibly();
        helpers.forEach(ProcessHandle::destroy);
    }
}
