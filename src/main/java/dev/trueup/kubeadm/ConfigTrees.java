package dev.trueup.kubeadm;

import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Merges and compares configuration trees. */
public final class ConfigTrees {
    private ConfigTrees() {}

    /** Lays one tree over another, in place: maps merge, and anything else is replaced. */
    public static ObjectNode merge(ObjectNode base, JsonNode top) {
        for (Map.Entry<String, JsonNode> entry : top.properties()) {
            if (base.get(entry.getKey()) instanceof ObjectNode inner
                    && entry.getValue().isObject()) {
                merge(inner, entry.getValue());
            } else {
                base.set(entry.getKey(), entry.getValue().deepCopy());
            }
        }
        return base;
    }

    /** A copy without the nulls, empty maps and "0s" that Go writes for settings that nobody made. */
    public static JsonNode withoutPlaceholders(JsonNode tree) {
        if (!tree.isObject()) {
            return tree;
        }
        ObjectNode kept = Yaml.object();
        for (Map.Entry<String, JsonNode> entry : tree.properties()) {
            JsonNode value = withoutPlaceholders(entry.getValue());
            boolean unset = value.isNull()
                    || (value.isObject() && value.isEmpty())
                    || (value.isString() && value.asString().equals("0s"));
            if (!unset) {
                kept.set(entry.getKey(), value);
            }
        }
        return kept;
    }

    /**
     * What a live object holds in the places that a wanted one speaks of. It equals the wanted object when the two
     * differ only by what the API server or others have added.
     */
    public static JsonNode project(JsonNode live, JsonNode wanted) {
        if (live.isObject() && wanted.isObject()) {
            ObjectNode shown = Yaml.object();
            for (Map.Entry<String, JsonNode> entry : wanted.properties()) {
                JsonNode value = live.get(entry.getKey());
                if (value != null) {
                    shown.set(entry.getKey(), project(value, entry.getValue()));
                } else if (isOmittedWhenStored(entry.getValue())) {
                    shown.set(entry.getKey(), entry.getValue());
                }
            }
            return shown;
        }
        if (live.isArray() && wanted.isArray()) {
            ArrayNode shown = Yaml.object().arrayNode();
            for (int i = 0; i < live.size(); i++) {
                shown.add(i < wanted.size() ? project(live.get(i), wanted.get(i)) : live.get(i));
            }
            return shown;
        }
        return live;
    }

    private static boolean isOmittedWhenStored(JsonNode value) {
        return value.isNull() || (value.isBoolean() && !value.asBoolean()) || (value.isContainer() && value.isEmpty());
    }

    /** Equality that does not mind how wide a number is. */
    public static boolean same(JsonNode one, JsonNode other) {
        return one.equals(
                (a, b) ->
                        a.isNumber() && b.isNumber() ? Double.compare(a.asDouble(), b.asDouble()) : a.equals(b) ? 0 : 1,
                other);
    }
}
