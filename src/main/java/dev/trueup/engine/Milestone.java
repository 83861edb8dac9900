package dev.trueup.engine;

/**
 * A state that changes bring about and others wait for. It is reached when every change of the plan that provides it
 * is done, so at once if there is none. This is how parts order their work without knowing each other.
 *
 */
public record Milestone(String name, Target target, Need need) {
    /** Whether --limit and --only may leave its providers out. */
    public enum Need {
        /** Always: it is waited for out of care. */
        PRECAUTION,
        /** For a restart, or of a restart, since what runs is installed already. */
        TO_INSTALL,
        /** Never. */
        STRICT
    }

    public Milestone(String name, Target target) {
        this(name, target, Need.TO_INSTALL);
    }
}
