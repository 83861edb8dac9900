package dev.trueup.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the operator agreed to: the targets of the plan that was shown, each with its worst disruption. */
public final class Approval {
    private final Map<Target, Disruption> approved = new HashMap<>();

    /** @param idle hosts that ran nothing when the plan was shown, so that a restart on them disturbs nobody */
    public Approval(Plan shown, Set<Target> idle) {
        shown.changes().forEach(change -> approved.merge(change.target(), change.disruption(), Disruption::max));
        shown.deferred().forEach(later -> approved.merge(later.target(), later.disruption(), Disruption::max));
        idle.forEach(target -> approved.computeIfPresent(target, (_, _) -> Disruption.QUORUM_MEMBER));
    }

    /** The changes of a later round that go beyond it. */
    public List<Change> exceededBy(Plan round) {
        return round.changes().stream()
                .filter(change -> !change.cleansUp())
                .filter(change -> {
                    Disruption limit = approved.get(change.target());
                    return limit == null || change.disruption().exceeds(limit);
                })
                .toList();
    }
}
