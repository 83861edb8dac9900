package dev.trueup.engine;

import dev.trueup.remote.Script;

/**
 * A sign of ill health that no change addresses; it may pass with time.
 *
 * @param witness the host on which {@code evidence} prints logs or events
 */
public record Symptom(Target target, String message, String witness, Script evidence) {}
