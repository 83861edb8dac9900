package dev.trueup.facts;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What the Kubernetes API said.
 *
 * @param objects the watched objects that exist, and the objects of the pods
 * @param pods those of kube-proxy and the DNS
 * @param joinTokens the names of the Secrets that hold tokens made by trueup
 */
public record ApiFacts(
        Map<ObjectRef, JsonNode> objects, Map<String, NodeFact> nodes, List<PodFact> pods, List<String> joinTokens) {
    public static final ApiFacts EMPTY = new ApiFacts(Map.of(), Map.of(), List.of(), List.of());

    public Optional<JsonNode> object(ObjectRef ref) {
        return Optional.ofNullable(objects.get(ref));
    }

    /** One entry of a ConfigMap. */
    public Optional<String> data(ObjectRef configMap, String key) {
        return object(configMap).map(object -> object.path("data").path(key).asString(""));
    }

    public Optional<NodeFact> node(String name) {
        return Optional.ofNullable(nodes.get(name));
    }

    /** The pods with a k8s-app label. */
    public List<PodFact> podsOf(String app) {
        return pods.stream().filter(pod -> pod.app().equals(app)).toList();
    }
}
