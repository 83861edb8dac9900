package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import java.util.List;

/**
 * What the probe's pods found.
 *
 * @param skipped what was not tried, and why
 */
record ProbeResult(List<Traffic> traffic, List<Mishap> mishaps, List<String> skipped) {
    /** A pod, or the probe as a whole, did not get as far as trying. */
    record Mishap(Target target, String detail) {}
}
