package dev.trueup.engine;

/** What a change does to things that run, mildest first. */
public enum Disruption {
    NONE,
    RESTART,
    /** A node's pods are evicted. */
    DRAIN,
    /** The restart of a member that a quorum counts on. */
    QUORUM_MEMBER;

    public Disruption max(Disruption other) {
        return exceeds(other) ? this : other;
    }

    public boolean exceeds(Disruption other) {
        return compareTo(other) > 0;
    }
}
