package dev.trueup.facts;

import java.time.Instant;

/**
 * A pod in kube-system.
 *
 * @param node empty until it is scheduled
 * @param state why it is not ready, as kubectl's STATUS column would say
 */
public record PodFact(
        String name, String app, String node, Instant created, boolean ready, boolean terminating, String state) {}
