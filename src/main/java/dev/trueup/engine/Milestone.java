package dev.trueup.engine;

/**
 * A state that changes bring about and others wait for. It is reached when every change of the plan that provides it
 * is done, so at once if there is none. This is how parts order their work without knowing each other.
 *
 * @param precaution it is waited for out of care rather than need, so --limit may leave its providers out
 */
public record Milestone(String name, Target target, boolean precaution) {
    public Milestone(String name, Target target) {
        this(name, target, false);
    }
}
