package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.Output;
import dev.trueup.lab.Program;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A program that runs while the test watches its standard error. Closing it kills it. */
public final class Background implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private final Process process;
    private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();
    private final StringWriter stdout = new StringWriter();
    private final StringWriter stderr = new StringWriter();
    private final List<Thread> readers;

    private Background(Process process) {
        this.process = process;
        readers = List.of(
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> process.inputReader(StandardCharsets.UTF_8)
                                .lines()
                                .forEach(line -> stdout.append(line + "\n"))),
                Thread.ofPlatform().daemon().start(this::readErrors));
    }

    public static Background start(Program program) {
        return new Background(program.start());
    }

    /** The next unread line of standard error that matches; empty if the program ends first. */
    public Optional<String> awaitLine(Predicate<String> wanted) throws InterruptedException {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (true) {
            Optional<String> line = unread.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (line == null) {
                throw new AssertionError("the awaited line did not come:\n" + stderr);
            }
            if (line.isEmpty()) {
                unread.add(line);
                return line;
            }
            if (wanted.test(line.get())) {
                return line;
            }
        }
    }

    /** Whether the program ended within the time. */
    public boolean endsWithin(Duration time) throws InterruptedException {
        return process.waitFor(time);
    }

    /** SIGKILL to the program alone; its children live on, as they would after a real kill. */
    public Output kill() throws InterruptedException {
        close();
        return finish();
    }

    public Output finish() throws InterruptedException {
        assertThat(process.waitFor(LIMIT))
                .as("the program ended; it wrote:%n%s", stderr)
                .isTrue();
        for (Thread reader : readers) {
            // An orphaned child may hold the pipe open.
            reader.join(Duration.ofSeconds(2));
        }
        return new Output(process.exitValue(), stdout.toString(), stderr.toString());
    }

    @Override
    public void close() {
        // Process.destroyForcibly would also close the pipes, and lose the last lines.
        process.toHandle().destroyForcibly();
    }

    private void readErrors() {
        process.errorReader(StandardCharsets.UTF_8).lines().forEach(line -> {
            stderr.append(line + "\n");
            unread.add(Optional.of(line));
        });
        unread.add(Optional.empty());
    }
}
