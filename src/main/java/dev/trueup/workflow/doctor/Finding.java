package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import java.util.List;
import java.util.stream.Stream;

/**
 * One thing that is wrong.
 *
 * @param check the name of the check that found it, which programs may rely on
 * @param summary a sentence that leaves the target out, so that hosts with the same trouble can share it
 */
public record Finding(String check, Target target, String summary, List<String> evidence, String fix) {
    Finding withEvidence(List<String> more) {
        return new Finding(
                check,
                target,
                summary,
                Stream.concat(evidence.stream(), more.stream()).toList(),
                fix);
    }
}
