package dev.trueup.kube;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the API's side of the facts, in one round trip and a number of requests that does not grow with the hosts. */
public final class ApiReader {
    private static final JsonMapper JSON = new JsonMapper();
    private static final Duration DEADLINE = Duration.ofSeconds(45);

    private ApiReader() {}

    /** Known or unknown, never absent: an API that does not answer says nothing about what it holds. */
    public static Fact<ApiFacts> read(
            Shell controlPlane, String address, Collection<ObjectRef> watched, String tokenDescription) {
        Script script = Kubectl.in(Script.of(ApiReader.class, "read-api"), address)
                .with("objects", stubs(watched))
                .with("token_description", tokenDescription);
        Result result = controlPlane.read(script, DEADLINE);
        if (!result.succeeded()) {
            return new Fact.Unknown<>(complaint(result));
        }
        try {
            return new Fact.Known<>(parse(result.stdout()));
        } catch (JacksonException e) {
            return new Fact.Unknown<>("kubectl's answer is not JSON: " + e.getOriginalMessage());
        }
    }

    private static String complaint(Result result) {
        List<String> lines = result.stderr().strip().lines().toList();
        return lines.isEmpty() ? "the API did not answer in time" : lines.getLast();
    }

    private static String stubs(Collection<ObjectRef> refs) {
        ObjectNode list = JSON.createObjectNode().put("apiVersion", "v1").put("kind", "List");
        ArrayNode items = list.putArray("items");
        for (ObjectRef ref : refs) {
            items.addObject()
                    .put("apiVersion", apiVersion(ref.kind()))
                    .put("kind", ref.kind())
                    .putObject("metadata")
                    .put("namespace", ref.namespace())
                    .put("name", ref.name());
        }
        return list.toString();
    }

    private static String apiVersion(String kind) {
        return switch (kind) {
            case "DaemonSet", "Deployment" -> "apps/v1";
            case "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding" -> "rbac.authorization.k8s.io/v1";
            default -> "v1";
        };
    }

    static ApiFacts parse(String output) {
        List<String> parts = List.of(output.split("\n=\n", -1));
        Map<ObjectRef, JsonNode> objects = new HashMap<>();
        items(parts.get(0)).forEach(object -> objects.put(ObjectRef.of(object), object));
        Map<String, NodeFact> nodes = new TreeMap<>();
        items(parts.get(1)).map(Workloads::node).forEach(node -> nodes.put(node.name(), node));
        items(parts.get(2)).forEach(pod -> objects.put(ObjectRef.of(pod), pod));
        List<PodFact> pods = items(parts.get(2)).map(Workloads::pod).toList();
        return new ApiFacts(objects, nodes, pods, parts.get(3).strip().lines().toList());
    }

    /** kubectl prints nothing for no object, the object for one, and a List for more. */
    private static Stream<JsonNode> items(String json) {
        if (json.isBlank()) {
            return Stream.empty();
        }
        JsonNode tree = JSON.readTree(json);
        return tree.has("items") ? tree.path("items").valueStream() : Stream.of(tree);
    }
}
