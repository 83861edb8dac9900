package dev.trueup.workflow;

import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.remote.Fleet;
import dev.trueup.workflow.preflight.Preflight;
import dev.trueup.workflow.upgrade.Upgrade;
import java.util.Optional;

/**
 * What apply sets out to do.
 *
 * @param start the leg that comes first, and is the only one without an upgrade
 * @param precaution what must come even before that
 * @param first its plan
 * @param whole what the operator is shown
 */
record Proposal(Leg.Seen start, Plan precaution, Plan first, Optional<Upgrade> upgrade, Plan whole) {
    /** Makes the upgrade for a situation under the file's own spec. */
    interface Upgrades {
        Upgrade of(Situation situation, Scope scope);
    }

    static Proposal of(Leg file, Scope scope, Fleet fleet, Upgrades upgrades) {
        Leg.Seen start = file.observeAsItRuns();
        Plan first = Preflight.checked(
                fleet,
                start.leg().spec(),
                start.facts(),
                facts -> start.leg().planner().plan(facts, scope));
        Optional<Upgrade> upgrade = Situation.of(file.spec(), start.facts())
                .filter(_ -> !start.leg().equals(file))
                .filter(_ -> first.problems().stream().noneMatch(problem -> problem.kind() == Problem.Kind.REFUSAL))
                .map(situation -> upgrades.of(situation, scope));
        Plan precaution = upgrade.map(rest -> rest.precaution(start.facts())).orElse(Plan.EMPTY);
        Plan whole = upgrade.map(rest -> precaution.then(first).then(rest.proposal(fleet, start.facts())))
                .orElse(first);
        return new Proposal(start, precaution, first, upgrade, whole);
    }
}
