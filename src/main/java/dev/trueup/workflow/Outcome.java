package dev.trueup.workflow;

import dev.trueup.engine.Change;
import dev.trueup.engine.Plan;
import java.util.List;
import java.util.stream.Stream;

/**
 * How an apply or a reset ended.
 *
 * @param applied the changes that were made
 * @param last the final plan, which lists skipped hosts, left-out changes, failed checks and notices
 * @param errors why the run did not succeed; each may have several lines of evidence
 */
public record Outcome(Ending ending, List<Change> applied, Plan last, List<String> errors) {
    /** The ways a run can end. */
    public enum Ending {
        /** The plan is empty and the cluster healthy, but for the last plan's unreachable hosts. */
        DONE,
        /** A check failed or consent was missing; nothing was changed. */
        REFUSED,
        /** The operator said no; nothing was changed. */
        DECLINED,
        FAILED
    }

    /** How the run ends if another part of it follows. */
    Outcome then(Outcome next) {
        return new Outcome(
                next.ending,
                Stream.concat(applied.stream(), next.applied.stream()).toList(),
                next.last,
                next.errors);
    }
}
