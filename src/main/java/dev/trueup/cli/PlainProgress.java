package dev.trueup.cli;

import dev.trueup.engine.Change;
import dev.trueup.engine.Events;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Progress as lines that programs parse; docs/commands.md fixes their form. */
final class PlainProgress implements Events {
    private final Consumer<String> lines;
    private final Scrubber scrub;
    private final Set<String> saidThisRound = new HashSet<>();

    PlainProgress(Consumer<String> lines, Scrubber scrub) {
        this.lines = lines;
        this.scrub = scrub;
    }

    @Override
    public synchronized void activity(String text) {
        String line = scrub.line(text);
        if (!line.isEmpty() && saidThisRound.add(line)) {
            lines.accept(line);
        }
    }

    @Override
    public synchronized void roundStarted(int number, List<Change> changes) {
        saidThisRound.clear();
        lines.accept("round " + number + ": " + changes.size() + " changes");
    }

    @Override
    public void started(Change change) {
        say(change, "start", "");
    }

    @Override
    public void finished(Change change, Duration took) {
        say(change, "done", " (" + Words.seconds(took) + ")");
    }

    @Override
    public void failed(Change change, String message) {
        say(change, "failed", Words.hanging("\n    ", "    ", scrub.evidence(message)));
    }

    @Override
    public void skipped(Change change) {
        say(change, "skipped", "");
    }

    private synchronized void say(Change change, String verb, String rest) {
        lines.accept("[" + change.target() + "] " + verb + ": " + scrub.line(change.title()) + rest);
    }
}
