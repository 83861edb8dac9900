package dev.trueup.engine;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Limits how many targets are disrupted at a time, and lets none be after a disruptive change has failed. The first
 * worker to get a kind of change gets it alone. A worker that is already drained goes on after another's failure, since
 * it would otherwise stay out of service.
 */
final class RolloutGate {
    private final Rollout rollout;
    private final Map<Target, Integer> disrupted = new HashMap<>();
    private final Set<String> provenKinds = new HashSet<>();
    private final Set<Change> alone = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Target> drained = new HashSet<>();
    private boolean closed;

    RolloutGate(Rollout rollout) {
        this.rollout = rollout;
    }

    /** Waits for the change's turn; false if the rollout has been stopped. */
    synchronized boolean enter(Change change) throws InterruptedException {
        if (change.disruption() == Disruption.NONE) {
            return true;
        }
        String kind = kind(change);
        while (isOpenFor(change.target()) && !hasRoom(change.target(), kind)) {
            wait();
        }
        if (!isOpenFor(change.target())) {
            return false;
        }
        disrupted.merge(change.target(), 1, Integer::sum);
        if (needsSolitude(change.target(), kind)) {
            alone.add(change);
        }
        return true;
    }

    synchronized void leave(Change change, boolean worked) {
        if (change.disruption() == Disruption.NONE) {
            return;
        }
        disrupted.computeIfPresent(change.target(), (_, count) -> count > 1 ? count - 1 : null);
        alone.remove(change);
        if (rollout.workers().contains(change.target())) {
            provenKinds.add(kind(change));
            if (!worked) {
                drained.remove(change.target());
            } else if (change.disruption() == Disruption.DRAIN) {
                drained.add(change.target());
            }
        }
        closed |= !worked;
        notifyAll();
    }

    private boolean isOpenFor(Target target) {
        return !closed || drained.contains(target);
    }

    private boolean hasRoom(Target target, String kind) {
        int others = disrupted.size() - (disrupted.containsKey(target) ? 1 : 0);
        return others == 0 || (others < rollout.atOnce() && alone.isEmpty() && !needsSolitude(target, kind));
    }

    private boolean needsSolitude(Target target, String kind) {
        return !rollout.workers().contains(target) || !provenKinds.contains(kind);
    }

    /** A group's own setting makes another diff, and so gets a first host of its own. */
    private static String kind(Change change) {
        return change.diff()
                .lines()
                .filter(line -> line.startsWith("+") || line.startsWith("-"))
                .collect(Collectors.joining("\n", change.title(), ""));
    }
}
