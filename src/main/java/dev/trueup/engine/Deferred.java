package dev.trueup.engine;

/**
 * Work that can be planned only after earlier changes. Approving the plan approves it, up to its disruption.
 *
 * @param after completes "known after ..."
 */
public record Deferred(Target target, String what, String after, Disruption disruption) {}
