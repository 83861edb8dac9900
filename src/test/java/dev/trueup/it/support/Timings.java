package dev.trueup.it.support;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The seconds that the runs of one way of doing something took. */
public final class Timings {
    private final String name;
    private final List<Double> seconds = new ArrayList<>();

    public Timings(String name) {
        this.name = name;
    }

    public void time(Runnable work) {
        long start = System.nanoTime();
        work.run();
        seconds.add((System.nanoTime() - start) / 1e9);
    }

    /** Prints both, and this one's median as a multiple of the other's. */
    public void reportAgainst(Timings floor) {
        floor.report();
        report();
        System.out.printf(Locale.ROOT, "ratio of medians: %.2f%n", median() / floor.median());
    }

    private void report() {
        System.out.printf(
                Locale.ROOT,
                "%s: median %.1f s, from %.1f to %.1f s, %d runs%n",
                name,
                median(),
                Collections.min(seconds),
                Collections.max(seconds),
                seconds.size());
    }

    private double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
