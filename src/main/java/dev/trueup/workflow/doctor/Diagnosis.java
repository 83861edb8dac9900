package dev.trueup.workflow.doctor;

import java.util.List;

/**
 * What doctor found.
 *
 * @param faults the deepest first
 * @param traffic the ways that the probe tried; empty without one
 * @param unchecked what could not be looked at, and why
 */
public record Diagnosis(String cluster, List<Fault> faults, List<Traffic> traffic, List<String> unchecked) {
    /** A finding, and those that it would be enough to explain. */
    public record Fault(Finding cause, List<Finding> consequences) {}

    public boolean healthy() {
        return faults.isEmpty();
    }
}
