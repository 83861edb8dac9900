package dev.trueup.engine;

/** Something that stops apply before its first change. */
public record Problem(Kind kind, Target target, String message) {
    /** Whether the trouble is in the surroundings or in the difference itself. */
    public enum Kind {
        /** A check of the hosts, the network or the artifacts failed. */
        CHECK,
        /** The cluster differs from the file in a way that trueup will not close. */
        REFUSAL
    }
}
