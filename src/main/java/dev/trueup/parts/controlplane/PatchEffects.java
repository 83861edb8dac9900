package dev.trueup.parts.controlplane;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.spec.KubeadmSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Refuses a patch with a field that kubeadm has dropped, as it silently does with any that it does not know. */
final class PatchEffects {
    private PatchEffects() {}

    static void refuseDropped(Situation situation, Findings findings) {
        List<KubeadmSpec.Patch> patches = situation.spec().kubeadm().patches();
        for (int i = 0; i < patches.size(); i++) {
            KubeadmSpec.Patch patch = patches.get(i);
            List<JsonNode> rendered = Yaml.readAll(
                    situation.rendered(patch.target().replace("deployment", "")).orElse(""));
            // A later patch may have taken a field away on purpose.
            String later = patches.stream()
                    .skip(i + 1L)
                    .filter(other -> other.target().equals(patch.target()))
                    .map(other -> other.patch().json())
                    .collect(Collectors.joining());
            List<String> dropped = fields(patch)
                    .distinct()
                    .filter(field -> !later.contains(field)
                            && rendered.stream().allMatch(object -> object.findValue(field) == null))
                    .toList();
            if (!rendered.isEmpty() && !dropped.isEmpty()) {
                findings.refuse(
                        Target.CLUSTER,
                        "kubeadm.patches[%d] has no effect on %s; check the spelling and the nesting"
                                .formatted(i, String.join(", ", dropped)));
            }
        }
    }

    private static Stream<String> fields(KubeadmSpec.Patch patch) {
        JsonNode tree = JsonMapper.shared().readTree(patch.patch().json());
        if (!tree.isArray()) {
            return fields(tree);
        }
        return tree.valueStream()
                .filter(operation -> operation.path("op").asString("").matches("add|replace"))
                .flatMap(operation -> {
                    String field = operation
                            .path("path")
                            .asString("")
                            .replaceFirst(".*/", "")
                            .replace("~1", "/")
                            .replace("~0", "~");
                    JsonNode value = operation.path("value");
                    return field.matches("-|\\d*") ? fields(value) : fields(field, value);
                });
    }

    private static Stream<String> fields(JsonNode tree) {
        if (tree.path("$patch").asString("").equals("delete")) {
            return Stream.empty();
        }
        return tree.isArray()
                ? tree.valueStream().flatMap(PatchEffects::fields)
                : tree.propertyStream().flatMap(field -> fields(field.getKey(), field.getValue()));
    }

    /** Go leaves out what is false, zero or empty, and $ starts a directive. */
    private static Stream<String> fields(String name, JsonNode value) {
        if (name.startsWith("$")) {
            return Stream.empty();
        }
        boolean stays = value.isValueNode()
                && !value.isNull()
                && !Set.of("", "0", "false").contains(value.asString());
        List<String> inner = fields(value).toList();
        boolean holdsValues = value.isArray() && value.valueStream().anyMatch(JsonNode::isValueNode);
        return stays || holdsValues || !inner.isEmpty()
                ? Stream.concat(Stream.of(name), inner.stream())
                : Stream.empty();
    }
}
