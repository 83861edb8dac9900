package dev.trueup.workflow.doctor;

import dev.trueup.engine.Symptom;
import dev.trueup.engine.Target;
import java.util.Set;
import java.util.stream.Collectors;

/** The signs of ill health that apply would wait on, where no other check has found anything that could cause them. */
final class SymptomCheck implements Check {
    @Override
    public void examine(Examination seen, Casebook casebook) {
        Set<Target> troubled = casebook.broken().map(Piece::target).collect(Collectors.toSet());
        for (Symptom symptom : seen.plan().symptoms()) {
            boolean wide = symptom.spansHosts() || symptom.target().equals(Target.CLUSTER);
            if (wide ? troubled.isEmpty() : !troubled.contains(symptom.target())) {
                casebook.add(
                                "health",
                                symptom.target(),
                                "A health check fails: " + symptom.message() + ".",
                                symptom.spansHosts()
                                        ? "Run trueup doctor --probe to find the way that fails."
                                        : "If it does not pass by itself, remove the cause that the evidence names.")
                        .quoting(symptom.witness(), symptom.evidence());
            }
        }
    }
}
