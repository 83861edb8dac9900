package dev.trueup.kube;

import dev.trueup.facts.NodeFact;
import dev.trueup.facts.PodFact;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Picks the facts out of Node and Pod objects. */
final class Workloads {
    private Workloads() {}

    static NodeFact node(JsonNode node) {
        JsonNode ready = ofType(node.at("/status/conditions"), "Ready");
        return new NodeFact(
                text(node, "/metadata/name"),
                text(node, "/status/nodeInfo/machineID"),
                text(node, "/status/nodeInfo/kubeletVersion"),
                ofType(node.at("/status/addresses"), "InternalIP")
                        .path("address")
                        .stringValueOpt(),
                node.at("/spec/podCIDR").stringValueOpt(),
                text(ready, "/status").equals("True"),
                text(ready, "/message"),
                Set.copyOf(node.at("/metadata/labels").propertyNames()),
                Set.copyOf(node.at("/metadata/annotations").propertyNames()),
                node.at("/spec/taints")
                        .valueStream()
                        .map(taint -> text(taint, "/key") + ":" + text(taint, "/effect"))
                        .collect(Collectors.toSet()));
    }

    static PodFact pod(JsonNode pod) {
        String waiting = text(pod, "/status/containerStatuses/0/state/waiting/reason");
        return new PodFact(
                text(pod, "/metadata/name"),
                text(pod, "/metadata/labels/k8s-app"),
                text(pod, "/spec/nodeName"),
                Instant.parse(text(pod, "/metadata/creationTimestamp")),
                text(ofType(pod.at("/status/conditions"), "Ready"), "/status").equals("True"),
                pod.path("metadata").has("deletionTimestamp")
                        || Set.of("Succeeded", "Failed").contains(text(pod, "/status/phase")),
                waiting.isEmpty() ? text(pod, "/status/phase") : waiting);
    }

    private static JsonNode ofType(JsonNode list, String type) {
        return list.valueStream()
                .filter(entry -> text(entry, "/type").equals(type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static String text(JsonNode tree, String pointer) {
        return tree.at(pointer).asString("");
    }
}
