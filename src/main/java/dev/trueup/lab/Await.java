package dev.trueup.lab;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits that have a condition and a deadline. */
public final class Await {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private Await() {}

    public static void until(String what, Duration limit, BooleanSupplier condition) {
        until(what, limit, condition, () -> "");
    }

    /** Throws {@link LabException}, with the evidence, if the condition does not come true in time. */
    public static void until(String what, Duration limit, BooleanSupplier condition, Supplier<String> evidence) {
        long start = System.nanoTime();
        long pause = FIRST_PAUSE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new LabException(
                        ("waited " + limit.toSeconds() + " s for " + what + "\n" + evidence.get()).strip());
            }
            LockSupport.parkNanos(pause);
            pause = Math.min(pause + pause / 4, LONGEST_PAUSE.toNanos());
        }
    }
}
