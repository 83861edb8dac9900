package dev.trueup.workflow.doctor;

import dev.trueup.engine.Problem;

/** Clocks that differ from the control plane's. The plan's own check measures that. */
final class ClockCheck implements Check {
    static boolean covers(Problem problem) {
        return problem.message().startsWith("its clock is ");
    }

    @Override
    public void examine(Examination seen, Casebook casebook) {
        seen.plan().problems().stream()
                .filter(ClockCheck::covers)
                .forEach(problem -> casebook.add(
                                "clock",
                                problem.target(),
                                "The clock differs from the control plane's, so new certificates and tokens may be"
                                        + " taken for invalid.",
                                "Turn time synchronisation on, here and on the control plane: timedatectl set-ntp true.")
                        .evidence(problem.message().split(";", 2)[0]));
    }
}
