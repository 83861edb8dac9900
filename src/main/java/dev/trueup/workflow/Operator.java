package dev.trueup.workflow;

import dev.trueup.engine.Plan;

/** The person, or the flags that stand in for one. */
public interface Operator {
    /** Called once, with the first plan, even if it is empty or has problems. */
    void show(Plan plan);

    /** Called after {@link #show}, and only if there is something to do and nothing in the way. */
    boolean approves(Plan plan);
}
