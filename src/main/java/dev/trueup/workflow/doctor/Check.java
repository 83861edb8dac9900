package dev.trueup.workflow.doctor;

/** Looks for one kind of trouble, without any I/O. */
interface Check {
    /** Adds its findings to those of the checks before it. */
    void examine(Examination seen, Casebook casebook);
}
