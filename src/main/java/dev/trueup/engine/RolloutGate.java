package dev.trueup.engine;

import org.jspecify.annotations.Nullable;

/** Lets one target at a time be disrupted, and none after a disruptive change has failed. */
final class RolloutGate {
    private @Nullable Target disrupted;
    private int running;
    private boolean closed;

    /** Waits for the change's turn; false if the rollout has been stopped. */
    synchronized boolean enter(Change change) throws InterruptedException {
        if (change.disruption() == Disruption.NONE) {
            return true;
        }
        while (!closed && running > 0 && !change.target().equals(disrupted)) {
            wait();
        }
        if (closed) {
            return false;
        }
        disrupted = change.target();
        running++;
        return true;
    }

    synchronized void leave(Change change, boolean worked) {
        if (change.disruption() != Disruption.NONE) {
            running--;
            closed |= !worked;
            notifyAll();
        }
    }
}
