package dev.trueup.facts;

import java.util.Optional;
import java.util.Set;

/**
 * A Node object.
 *
 * @param readyMessage the kubelet's word on the Ready condition
 * @param taints each as key:effect
 */
public record NodeFact(
        String name,
        String machineId,
        String kubeletVersion,
        Optional<String> internalIp,
        Optional<String> podRange,
        boolean ready,
        String readyMessage,
        Set<String> labels,
        Set<String> annotations,
        Set<String> taints) {}
