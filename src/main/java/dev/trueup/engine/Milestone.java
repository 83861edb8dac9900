package dev.trueup.engine;

/**
 * A state that changes bring about and others wait for. It is reached when every change of the plan that provides it
 * is done, so at once if there is none. This is how parts order their work without knowing each other.
 */
public record Milestone(String name, Target target) {}
