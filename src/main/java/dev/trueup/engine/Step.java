package dev.trueup.engine;

import dev.trueup.remote.Fleet;

/** One action of a change. Each method throws {@link Failure} when it cannot do its job. */
public interface Step {
    void run(StepContext context);

    /** Finds out cheaply whether what the step needs from outside the cluster is there. */
    default void check(Fleet fleet) {}

    /** Gets what the step needs from outside the cluster; called before the first change of a round. */
    default void prepare() {}
}
