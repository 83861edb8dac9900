package dev.trueup.kube;

import dev.trueup.facts.NodeFact;
import dev.trueup.facts.PodFact;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Picks the facts out of Node and Pod objects. */
final class Workloads {
    private Workloads() {}

    static NodeFact node(JsonNode node) {
        return new NodeFact(
                text(node, "/metadata/name"),
                text(node, "/status/nodeInfo/machineID"),
                text(node, "/status/nodeInfo/kubeletVersion"),
                node.at("/status/addresses")
                        .valueStream()
                        .filter(address -> text(address, "/type").equals("InternalIP"))
                        .map(address -> text(address, "/address"))
                        .toList(),
                node.at("/spec/podCIDRs").valueStream().map(JsonNode::asString).toList(),
                node.at("/status/conditions")
                        .valueStream()
                        .map(Workloads::condition)
                        .toList(),
                texts(node.at("/metadata/labels")),
                texts(node.at("/metadata/annotations")),
                node.at("/spec/taints").valueStream().map(Workloads::taint).toList());
    }

    private static NodeFact.Condition condition(JsonNode entry) {
        return new NodeFact.Condition(
                text(entry, "/type"), text(entry, "/status"), text(entry, "/reason"), text(entry, "/message"));
    }

    private static NodeFact.NodeTaint taint(JsonNode entry) {
        return new NodeFact.NodeTaint(text(entry, "/key"), text(entry, "/value"), text(entry, "/effect"));
    }

    private static Map<String, String> texts(JsonNode mapping) {
        return mapping.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asString("")));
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
