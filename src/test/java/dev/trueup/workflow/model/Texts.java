package dev.trueup.workflow.model;

import dev.trueup.kubeadm.Yaml;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Parses YAML once for each text, since the same few are read at every step. The trees must not be changed. */
final class Texts {
    private static final Map<String, JsonNode> PARSED = new ConcurrentHashMap<>();

    private Texts() {}

    static JsonNode parse(String yaml) {
        return PARSED.computeIfAbsent(yaml, Yaml::read);
    }

    /** A tree that may be changed. */
    static ObjectNode object(String yaml) {
        return (ObjectNode) parse(yaml).deepCopy();
    }
}
