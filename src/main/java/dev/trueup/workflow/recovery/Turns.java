package dev.trueup.workflow.recovery;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Target;

/** Plans changes so that each follows the one before. */
final class Turns {
    private final Findings findings;
    private int taken;

    Turns(Findings findings) {
        this.findings = findings;
    }

    void then(Change.Builder change) {
        findings.change(change.follows(turn(taken)).provides(turn(++taken)));
    }

    private static Milestone turn(int number) {
        return new Milestone("turn " + number, Target.CLUSTER);
    }
}
