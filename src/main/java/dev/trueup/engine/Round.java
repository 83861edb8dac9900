package dev.trueup.engine;

import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a plan's changes, as many at once as their order and the rollout limit allow. */
public final class Round {
    /**
     * A change that did not work.
     *
     * @param hostLost its host went silent, which the next observation will confirm or not
     */
    public record Failed(Change change, String message, boolean hostLost) {
        @Override
        public String toString() {
            return change.target() + ": " + change.title() + ": " + message;
        }
    }

    /** What became of the changes; those in neither list were skipped. */
    public record Report(List<Change> done, List<Failed> failed) {}

    private enum Fate {
        DONE,
        FAILED,
        SKIPPED
    }

    private final Fleet fleet;
    private final Events events;
    private final BooleanSupplier mayContinue;
    private final RolloutGate gate;
    private final List<Change> done = Collections.synchronizedList(new ArrayList<>());
    private final List<Failed> failures = new CopyOnWriteArrayList<>();
    private final Map<Milestone, CompletableFuture<Set<Fate>>> milestones = new HashMap<>();

    /** @param mayContinue asked before every change; false once the lock is lost */
    public Round(Fleet fleet, Events events, Rollout rollout, BooleanSupplier mayContinue) {
        this.gate = new RolloutGate(rollout);
        this.fleet = fleet;
        this.events = events;
        this.mayContinue = mayContinue;
    }

    /** Runs changes that are in order, and returns when all have ended or been skipped. */
    public Report run(List<Change> changes) {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Change change : changes) {
                List<CompletableFuture<Set<Fate>>> before = change.follows().stream()
                        .map(milestones::get)
                        .filter(Objects::nonNull)
                        .toList();
                CompletableFuture<Set<Fate>> fate =
                        CompletableFuture.supplyAsync(() -> Set.of(attempt(change, before)), threads);
                for (Milestone milestone : change.provides()) {
                    milestones.merge(milestone, fate, (a, b) -> a.thenCombine(b, Round::union));
                }
            }
        }
        return new Report(List.copyOf(done), List.copyOf(failures));
    }

    private static Set<Fate> union(Set<Fate> one, Set<Fate> other) {
        return Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
    }

    private Fate attempt(Change change, List<CompletableFuture<Set<Fate>>> before) {
        Set<Fate> earlier = before.stream().map(CompletableFuture::join).reduce(Set.of(), Round::union);
        boolean due = change.cleansUp()
                ? !earlier.equals(Set.of(Fate.SKIPPED))
                : Set.of(Fate.DONE).containsAll(earlier);
        if (!due || !enter(change)) {
            events.skipped(change);
            return Fate.SKIPPED;
        }
        boolean worked = false;
        try {
            worked = execute(change);
        } finally {
            gate.leave(change, worked);
        }
        return worked ? Fate.DONE : Fate.FAILED;
    }

    private boolean enter(Change change) {
        try {
            return mayContinue.getAsBoolean() && gate.enter(change);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean execute(Change change) {
        events.started(change);
        long start = System.nanoTime();
        StepContext context = new StepContext(fleet);
        try {
            for (Step step : change.steps()) {
                if (!mayContinue.getAsBoolean()) {
                    throw new Failure("the lock was lost");
                }
                step.run(context);
            }
            done.add(change);
            events.finished(change, Duration.ofNanos(System.nanoTime() - start));
            return true;
        } catch (RuntimeException e) {
            boolean expected = e instanceof Failure || e instanceof RemoteException;
            String message = expected ? String.valueOf(e.getMessage()) : "internal error: " + e;
            boolean lost = e instanceof RemoteException remote && remote.kind() == RemoteException.Kind.UNREACHABLE;
            failures.add(new Failed(change, message, lost));
            events.failed(change, message);
            return false;
        }
    }
}
