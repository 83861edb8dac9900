package dev.trueup.remote;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A moment by which a wait must end. It has passed for a thread that was interrupted. */
record Deadline(long nanoTime) {
    static Deadline after(Duration duration) {
        return new Deadline(System.nanoTime() + TimeUnit.NANOSECONDS.convert(duration));
    }

    long nanosLeft() {
        return Thread.currentThread().isInterrupted() ? 0 : Math.max(0, nanoTime - System.nanoTime());
    }

    boolean passed() {
        return nanosLeft() == 0;
    }
}
