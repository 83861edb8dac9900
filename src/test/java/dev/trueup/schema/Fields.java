package dev.trueup.schema;

import dev.trueup.input.ClusterSchema;
import dev.trueup.input.Type;
import dev.trueup.kubeadm.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The leaves of a schema, by paths such as hosts[].ssh.port, and what a case gives them. */
final class Fields {
    private Fields() {}

    /** A group that is used in several places has its leaves in each. */
    static Stream<String> leaves(Type type, String path) {
        return switch (type) {
            case Type.Group group ->
                group.fields().stream().flatMap(field -> leaves(field.type(), join(path, field.name())));
            case Type.ListOf(Type.Group item, int _) -> leaves(item, path + "[]");
            case Type.MapOf(String label, var _, Type.Group value) -> leaves(value, join(path, label));
            default -> Stream.of(path);
        };
    }

    /** The leaves that a case's YAML gives. */
    static Set<String> in(String yaml) {
        return values(yaml).keySet();
    }

    /** The leaves that both give, with different values. */
    static Set<String> setAndChanged(String set, String change) {
        Map<String, List<String>> first = values(set);
        Map<String, List<String>> second = values(change);
        return first.keySet().stream()
                .filter(path -> second.containsKey(path) && !first.get(path).equals(second.get(path)))
                .collect(Collectors.toSet());
    }

    private static Map<String, List<String>> values(String yaml) {
        Map<String, List<String>> values = new HashMap<>();
        collect(ClusterSchema.ROOT, "", "", Yaml.read(yaml), values);
        return values;
    }

    /** @param owner the list items and keys on the way, since a value on another host is another value */
    private static void collect(
            Type type, String path, String owner, JsonNode given, Map<String, List<String>> values) {
        if (given.isMissingNode()) {
            return;
        }
        switch (type) {
            case Type.Group group ->
                group.fields()
                        .forEach(field -> collect(
                                field.type(), join(path, field.name()), owner, given.path(field.name()), values));
            // A case gives the hosts by name.
            case Type.ListOf(Type.Group host, int _)
            when path.equals("hosts") ->
                given.forEachEntry((name, entry) -> collect(host, "hosts[]", name, entry, values));
            case Type.ListOf(Type.Group item, int _) -> {
                List<JsonNode> items = given.isArray() ? given.valueStream().toList() : List.of(given);
                for (int i = 0; i < items.size(); i++) {
                    collect(item, path + "[]", owner + "/" + i, items.get(i), values);
                }
            }
            case Type.MapOf(String label, var _, Type.Group value) ->
                given.forEachEntry((key, entry) -> collect(value, join(path, label), owner + "/" + key, entry, values));
            default -> values.computeIfAbsent(path, _ -> new ArrayList<>()).add(owner + " " + given);
        }
    }

    private static String join(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
