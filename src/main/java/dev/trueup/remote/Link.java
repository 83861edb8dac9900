package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection that is made on first use and again when it was lost. A permanent failure is kept. */
final class Link<T> {
    private final Supplier<T> connect;
    private final Predicate<T> isAlive;
    private final AtomicInteger failures = new AtomicInteger();
    private @Nullable T connection;
    private @Nullable RemoteException failure;

    Link(Supplier<T> connect, Predicate<T> isAlive) {
        this.connect = connect;
        this.isAlive = isAlive;
    }

    T get() {
        int failuresBefore = failures.get();
        synchronized (this) {
            // Callers that queued behind a failed attempt share it, or each would wait out its own time-out.
            if (failure != null && (failure.kind() != Kind.UNREACHABLE || failures.get() != failuresBefore)) {
                throw new RemoteException(failure.kind(), String.valueOf(failure.getMessage()));
            }
            if (connection == null || !isAlive.test(connection)) {
                try {
                    connection = connect.get();
                } catch (RemoteException e) {
                    fail(e);
                    throw e;
                }
            }
            return connection;
        }
    }

    synchronized void forgetFailure() {
        failure = null;
    }

    synchronized void fail(RemoteException cause) {
        failure = cause;
        failures.incrementAndGet();
    }
}
