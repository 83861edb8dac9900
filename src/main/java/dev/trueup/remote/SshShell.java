package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Root's shell on one host, over one multiplexed connection. */
final class SshShell implements Shell {
    // sshd allows 10 by default. One is the master's own, and one may still be closing.
    private static final int SESSIONS = 8;
    // The host keeps the deadline. Waiting this much longer lets a dead host be seen as one.
    private static final Duration GRACE = Duration.ofSeconds(20);
    private static final Duration START_LIMIT = Duration.ofSeconds(60);
    private static final Duration REFUSAL_PAUSE = Duration.ofMillis(200);
    private static final int KILLED = 137;
    private static final Supplier<InputStream> NO_INPUT = InputStream::nullInputStream;

    private final String host;
    private final RunLog log;
    private final Link<Connection> link;
    private final Semaphore sessions = new Semaphore(SESSIONS, true);

    SshShell(String host, Supplier<Connection> connect, RunLog log) {
        this.host = host;
        this.log = log;
        this.link = new Link<>(connect, Connection::isAlive);
    }

    @Override
    public String connect() {
        try {
            return link.get().address();
        } catch (RemoteException e) {
            log.note(host + " cannot be used: " + e.getMessage());
            throw e;
        }
    }

    @Override
    public void forgetFailure() {
        link.forgetFailure();
    }

    @Override
    public Result read(Script script, Duration deadline) {
        return run("read", script, Envelope.read(script, deadline), NO_INPUT, Optional.empty(), deadline);
    }

    @Override
    public Result change(Script script, Duration deadline) {
        return run("change", script, Envelope.change(script, deadline), NO_INPUT, Optional.empty(), deadline);
    }

    @Override
    public Result feed(Script script, Path file, Duration deadline) {
        Envelope envelope = Envelope.feed(script, deadline);
        return run("feed " + file + " to", script, envelope, () -> contents(file), Optional.empty(), deadline);
    }

    @Override
    public Result feed(Script script, Supplier<InputStream> input, Duration deadline) {
        return run("feed", script, Envelope.feed(script, deadline), input, Optional.empty(), deadline);
    }

    @Override
    public Result stream(Script script, Consumer<String> lines, Duration deadline) {
        return run("stream", script, Envelope.read(script, deadline), NO_INPUT, Optional.of(lines), deadline);
    }

    @Override
    public Session open(Script script) {
        RunLog.Entry entry = log.started(host, "open", script);
        try {
            return new SshSession(begin(Envelope.open(script), Child::send), entry);
        } catch (RemoteException e) {
            entry.failed(e);
            throw e;
        }
    }

    private Result run(
            String verb,
            Script script,
            Envelope envelope,
            Supplier<InputStream> source,
            Optional<Consumer<String>> reader,
            Duration limit) {
        RunLog.Entry entry = log.started(host, verb, script);
        try {
            Call call = begin(envelope, (ssh, input) -> ssh.sendAll(input, source.get()));
            Deadline due = Deadline.after(limit);
            Deadline overdue = Deadline.after(limit.plus(GRACE));
            Result result;
            try {
                reader.ifPresent(lines -> call.stdout().passTo(lines, overdue));
                result = call.collect(overdue, Result.TIMED_OUT);
            } finally {
                call.release();
            }
            if (!call.ended() && (!overdue.passed() || Thread.currentThread().isInterrupted())) {
                entry.output(result);
                throw call.failure();
            }
            if (result.exitCode() == KILLED && due.passed()) {
                result = new Result(Result.TIMED_OUT, result.stdout(), result.stderr());
            }
            entry.ended(result);
            return result;
        } catch (RemoteException e) {
            entry.failed(e);
            throw e;
        }
    }

    /** Gets a runner going as root. Where MaxSessions is lower than usual, that means waiting for a turn. */
    private Call begin(Envelope envelope, BiConsumer<Child, String> send) {
        Deadline patience = Deadline.after(START_LIMIT);
        while (true) {
            Connection connection = link.get();
            Call call = start(connection, envelope);
            try {
                send.accept(call.ssh(), connection.input(envelope));
            } catch (RuntimeException e) {
                call.release();
                throw e;
            }
            if (call.stdout().awaitBegin(Deadline.after(START_LIMIT))) {
                return call;
            }
            if (!call.wasRefused()) {
                RemoteException failure = call.failure();
                call.release();
                if (failure.kind() == Kind.SUDO) {
                    link.fail(failure);
                }
                throw failure;
            }
            if (patience.passed()) {
                throw SshErrors.error(
                        Kind.CONFIGURATION,
                        connection.master().who(),
                        "sshd grants no further session. Raise its MaxSessions");
            }
            LockSupport.parkNanos(REFUSAL_PAUSE.toNanos());
        }
    }

    private Call start(Connection connection, Envelope envelope) {
        try {
            sessions.acquire();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw SshErrors.error(Kind.UNREACHABLE, host, "interrupted");
        }
        try {
            Call call = new Call(connection, envelope);
            call.ssh().onExit(sessions::release);
            return call;
        } catch (RemoteException e) {
            sessions.release();
            throw e;
        }
    }

    private InputStream contents(Path file) {
        try {
            return new FileInputStream(file.toFile());
        } catch (IOException e) {
            throw SshErrors.error(Kind.CONFIGURATION, host, "cannot send " + e.getMessage());
        }
    }
}
