package dev.trueup.workflow.doctor;

import dev.trueup.engine.Change;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import java.util.List;

/** Differences from the file, as one finding. A change to a component that was found broken is that finding's fix. */
final class DriftCheck implements Check {
    private static final String NAME = "drift";
    private static final String FIX = "Run trueup plan to see what would be overwritten, and trueup apply to do it.";

    @Override
    public void examine(Examination seen, Casebook casebook) {
        if (seen.facts().api() instanceof Fact.Absent<ApiFacts>
                && seen.members().isEmpty()) {
            casebook.add(NAME, Target.CLUSTER, "There is no cluster on these hosts yet.", "Run trueup apply.")
                    .evidence("no host that answered has etcd's data or a kubelet's credentials");
            return;
        }
        List<Change> changes = seen.plan().changes().stream()
                .filter(change -> casebook.broken().noneMatch(piece -> repairs(change, piece)))
                .filter(change -> !AddonCheck.isRepairedBy(change, seen))
                .toList();
        if (!changes.isEmpty()) {
            Casebook.Entry entry = casebook.add(NAME, Target.CLUSTER, "The cluster differs from its file.", FIX);
            changes.forEach(change -> entry.evidence("%s: %s (%s)"
                            .formatted(change.target(), change.title(), String.join("; ", change.reasons())))
                    .breaks(Piece.settings(change.target())));
        } else if (casebook.isEmpty()
                && seen.plan().changes().isEmpty()
                && !seen.plan().deferred().isEmpty()) {
            casebook.add(NAME, Target.CLUSTER, "Part of the cluster cannot be compared with its file yet.", FIX)
                    .evidence(seen.plan().deferred().stream()
                            .map(later ->
                                    "%s: %s is known after %s".formatted(later.target(), later.what(), later.after()))
                            .toList());
        }
    }

    private static boolean repairs(Change change, Piece piece) {
        return change.target().equals(piece.target()) && Examination.concerns(change, piece.name());
    }
}
