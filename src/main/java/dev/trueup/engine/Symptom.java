package dev.trueup.engine;

import dev.trueup.remote.Script;

/**
 * A sign of ill health that no change addresses; it may pass with time.
 *
 * @param witness the host on which {@code evidence} prints logs or events
 * @param spansHosts it is about the way between hosts, so that a change left out on any of them may be its cause
 */
public record Symptom(Target target, String message, String witness, Script evidence, boolean spansHosts) {}
