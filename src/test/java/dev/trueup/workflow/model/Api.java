package dev.trueup.workflow.model;

import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What etcd holds. Its trees are replaced and never changed, so that copies can share them. */
final class Api {
    /** Some objects of a resource are stored under this key. */
    record Stored(String resource, String key) {}

    /** An add-on's pod, with the template and the ConfigMap's data that it was started with. */
    record Pod(String name, Addon addon, String node, Instant created, JsonNode template, JsonNode config) {}

    final Map<ObjectRef, ObjectNode> objects = new HashMap<>();
    final List<Pod> pods = new ArrayList<>();
    final Set<Stored> stored = new HashSet<>();
    final List<String> tokens = new ArrayList<>();

    Api copy() {
        Api copy = new Api();
        copy.objects.putAll(objects);
        copy.pods.addAll(pods);
        copy.stored.addAll(stored);
        copy.tokens.addAll(tokens);
        return copy;
    }

    static ObjectNode empty(ObjectRef ref) {
        ObjectNode object = Yaml.object().put("kind", ref.kind());
        ObjectNode metadata = object.putObject("metadata").put("name", ref.name());
        if (!ref.namespace().isEmpty()) {
            metadata.put("namespace", ref.namespace());
        }
        return object;
    }

    /** A copy that may be changed and put back. */
    ObjectNode get(ObjectRef ref) {
        return Objects.requireNonNull(objects.get(ref), () -> ref + " does not exist")
                .deepCopy();
    }

    /** Stores an object, and records when its spec and data were last changed. */
    void put(ObjectNode object, Instant now) {
        ObjectRef ref = ObjectRef.of(object);
        JsonNode earlier = objects.getOrDefault(ref, Yaml.object());
        ObjectNode metadata = object.withObject("/metadata");
        metadata.put(
                "creationTimestamp", earlier.at("/metadata/creationTimestamp").asString(now.toString()));
        boolean changed = !object.path("spec").equals(earlier.path("spec"))
                || !object.path("data").equals(earlier.path("data"));
        ObjectNode write = metadata.putArray("managedFields").addObject().put("manager", "trueup");
        write.put(
                "time",
                changed
                        ? now.toString()
                        : earlier.at("/metadata/managedFields/0/time").asString(now.toString()));
        Stream.of("spec", "data")
                .filter(object::has)
                .forEach(field -> write.withObject("/fieldsV1").putObject("f:" + field));
        objects.put(ref, object);
    }

    List<ObjectNode> nodes() {
        return objects.entrySet().stream()
                .filter(entry -> entry.getKey().kind().equals("Node"))
                .sorted(Comparator.comparing(entry -> entry.getKey().name()))
                .map(Map.Entry::getValue)
                .toList();
    }

    List<Pod> podsOf(Addon addon) {
        return pods.stream().filter(pod -> pod.addon().equals(addon)).toList();
    }
}
