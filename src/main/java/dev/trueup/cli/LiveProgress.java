package dev.trueup.cli;

import dev.trueup.engine.Change;
import dev.trueup.engine.Events;
import dev.trueup.engine.Target;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Progress on a terminal: a line for each busy target, below the lines of what has ended. */
final class LiveProgress implements Events {
    private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
    private static final int TICKS_PER_MEASUREMENT = 10;

    private final LiveArea area;
    private final Style style;
    private final Scrubber scrub;
    private final Supplier<Terminal.Size> measure;
    private final LongSupplier nanoTime;
    private final List<Running> running = new ArrayList<>();
    private Terminal.Size size;
    private String activity = "";
    private long activitySince;
    private int targetWidth = 1;
    private int ticks;

    private record Running(Change change, long since) {}

    LiveProgress(
            PrintWriter terminal, Style style, Scrubber scrub, Supplier<Terminal.Size> measure, LongSupplier nanoTime) {
        this.area = new LiveArea(terminal);
        this.style = style;
        this.scrub = scrub;
        this.measure = measure;
        this.nanoTime = nanoTime;
        this.size = measure.get();
    }

    /** Moves the clocks on, and now and then looks whether the window was resized. */
    synchronized void tick() {
        if (activity.isEmpty() && running.isEmpty()) {
            return;
        }
        if (++ticks % TICKS_PER_MEASUREMENT == 0) {
            size = measure.get();
        }
        draw();
    }

    /** Gives the terminal back until the next event. */
    synchronized void clear() {
        activity = "";
        running.clear();
        draw();
    }

    @Override
    public synchronized void activity(String text) {
        String line = scrub.line(text);
        if (!line.equals(activity)) {
            activity = line;
            activitySince = nanoTime.getAsLong();
            draw();
        }
    }

    @Override
    public synchronized void roundStarted(int number, List<Change> changes) {
        activity = "";
        changes.forEach(change ->
                targetWidth = Math.max(targetWidth, change.target().toString().length()));
        draw(style.bold("Round " + number + ": " + Words.count(changes.size(), "change")));
    }

    @Override
    public synchronized void started(Change change) {
        activity = "";
        running.add(new Running(change, nanoTime.getAsLong()));
        draw();
    }

    @Override
    public void finished(Change change, Duration took) {
        end(change, style.green("✓ ") + label(change) + style.dim(" (" + Words.seconds(took) + ")"));
    }

    @Override
    public void failed(Change change, String message) {
        end(change, style.red("✗ " + label(change)) + Words.hanging("\n    ", "    ", scrub.evidence(message)));
    }

    @Override
    public void skipped(Change change) {
        end(change, style.dim("- " + label(change) + " (skipped)"));
    }

    private synchronized void end(Change change, String line) {
        running.removeIf(it -> it.change().equals(change));
        draw(line);
    }

    private synchronized String label(Change change) {
        return padded(change.target()) + "  " + scrub.line(change.title());
    }

    private String padded(Target target) {
        return String.format("%-" + targetWidth + "s", target);
    }

    private void draw(String... permanent) {
        String spinner = SPINNER.charAt(ticks % SPINNER.length()) + " ";
        List<String> live = new ArrayList<>();
        running.stream()
                .collect(Collectors.groupingBy(it -> it.change().target(), LinkedHashMap::new, Collectors.toList()))
                .forEach((target, busy) -> live.add(spinner + padded(target) + "  "
                        + elapsed(busy.getFirst().since()) + "  "
                        + busy.stream()
                                .map(it -> scrub.line(it.change().title()))
                                .collect(Collectors.joining("; "))));
        if (!activity.isEmpty()) {
            live.add(spinner + elapsed(activitySince) + "  " + activity);
        }
        area.draw(List.of(permanent), live, size);
    }

    private String elapsed(long since) {
        Duration time = Duration.ofNanos(nanoTime.getAsLong() - since);
        return String.format(Locale.ROOT, "%d:%02d", time.toMinutes(), time.toSecondsPart());
    }
}
