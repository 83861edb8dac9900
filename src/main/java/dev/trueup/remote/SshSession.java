package dev.trueup.remote;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A script that runs for as long as its input is open. */
final class SshSession implements Shell.Session {
    private static final Duration TIME_TO_END = Duration.ofSeconds(2);
    private static final int CUT_OFF = 255;

    private final Call call;
    private final RunLog.Entry entry;
    private final AtomicBoolean closed = new AtomicBoolean();

    SshSession(Call call, RunLog.Entry entry) {
        this.call = call;
        this.entry = entry;
    }

    @Override
    public synchronized Optional<String> readLine(Duration deadline) {
        return call.stdout().line(Deadline.after(deadline));
    }

    @Override
    public boolean writeLine(String line) {
        return isAlive() && call.ssh().send(line + "\n");
    }

    @Override
    public boolean isAlive() {
        return !closed.get() && !call.ended() && call.ssh().isAlive();
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        call.ssh().closeInput();
        call.ssh().await(Deadline.after(TIME_TO_END));
        call.ssh().stop();
        synchronized (this) {
            entry.ended(call.collect(Deadline.after(TIME_TO_END), CUT_OFF));
        }
    }
}
