package dev.trueup.engine;

/** Something that stops apply before its first change. */
public record Problem(Kind kind, Target target, String message) {
    /** Whether the trouble is in the surroundings or in the difference itself. */
    public enum Kind {
        /** A check of the hosts, the network or the artifacts failed. */
        CHECK,
        /** A host that the run cannot do without does not let it in. */
        ACCESS,
        /** The cluster differs from the file in a way that trueup will not close. */
        REFUSAL
    }
}
