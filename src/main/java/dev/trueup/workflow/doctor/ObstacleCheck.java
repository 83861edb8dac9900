package dev.trueup.workflow.doctor;

import dev.trueup.engine.Problem;

/** What would stop apply: the plan's failed checks and refusals. */
final class ObstacleCheck implements Check {
    @Override
    public void examine(Examination seen, Casebook casebook) {
        seen.plan().problems().stream()
                .filter(problem -> problem.kind() != Problem.Kind.ACCESS && !ClockCheck.covers(problem))
                .forEach(problem -> casebook.add(
                                "obstacle",
                                problem.target(),
                                problem.kind() == Problem.Kind.REFUSAL
                                        ? "There is a difference from the file that apply refuses to close."
                                        : "A check fails that apply makes before its first change.",
                                "Put that right first; until then trueup apply changes nothing.")
                        .evidence(problem.message()));
    }
}
