package dev.trueup.cli;

import dev.trueup.engine.Change;
import dev.trueup.engine.Events;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Sends a run's events to its log and to stderr, in the form that suits stderr. */
final class Progress implements Events, AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);

    private final List<Events> listeners;
    private final Runnable clear;
    private final CountDownLatch closed = new CountDownLatch(1);

    private Progress(Events log, Events display, Runnable clear) {
        this.listeners = List.of(log, display);
        this.clear = clear;
    }

    static Progress open(PrintWriter err, Consumer<String> log, Scrubber scrub) {
        var logged = new PlainProgress(log, scrub);
        if (!Terminal.isCapable(Terminal.STDERR)) {
            return new Progress(logged, new PlainProgress(err::println, scrub), err::flush);
        }
        var live = new LiveProgress(err, Terminal.style(Terminal.STDERR), scrub, Terminal::size, System::nanoTime);
        var progress = new Progress(logged, live, live::clear);
        Thread.ofPlatform().daemon().name("progress").start(() -> progress.animate(live));
        return progress;
    }

    private void animate(LiveProgress live) {
        try {
            while (!closed.await(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                live.tick();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** To be called before anything else is printed. */
    void makeRoom() {
        clear.run();
    }

    @Override
    public void activity(String text) {
        listeners.forEach(it -> it.activity(text));
    }

    @Override
    public void roundStarted(int number, List<Change> changes) {
        listeners.forEach(it -> it.roundStarted(number, changes));
    }

    @Override
    public void started(Change change) {
        listeners.forEach(it -> it.started(change));
    }

    @Override
    public void finished(Change change, Duration took) {
        listeners.forEach(it -> it.finished(change, took));
    }

    @Override
    public void failed(Change change, String message) {
        listeners.forEach(it -> it.failed(change, message));
    }

    @Override
    public void skipped(Change change) {
        listeners.forEach(it -> it.skipped(change));
    }

    @Override
    public void close() {
        closed.countDown();
        makeRoom();
    }
}
