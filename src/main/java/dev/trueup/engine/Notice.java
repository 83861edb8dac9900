package dev.trueup.engine;

/** Something worth knowing that is neither a change nor an obstacle. */
public record Notice(Target target, String message) {}
