package dev.trueup.kubeadm;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** Reads and writes the YAML of kubeadm and the kubelet. */
public final class Yaml {
    private static final YAMLMapper MAPPER = YAMLMapper.builder()
            .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .build();

    private Yaml() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ObjectNode tree(Map<String, ?> values) {
        return MAPPER.valueToTree(values);
    }

    /** Every string is quoted, because Kubernetes reads YAML 1.1, where a bare no or 0755 is not text. */
    public static String write(JsonNode tree) {
        return MAPPER.writeValueAsString(tree);
    }

    /** For people: without needless quotes, and with text blocks as blocks. */
    public static String show(JsonNode tree) {
        return MAPPER.writer().with(YAMLWriteFeature.MINIMIZE_QUOTES).writeValueAsString(tree);
    }

    /** A missing node if the text is not YAML, which on a host is damage to repair rather than an error. */
    public static JsonNode read(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    /** The objects of a stream of documents. */
    public static List<JsonNode> readAll(String text) {
        return Pattern.compile("(?m)^---$")
                .splitAsStream(text)
                .map(Yaml::read)
                .filter(JsonNode::isObject)
                .toList();
    }
}
