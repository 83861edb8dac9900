package dev.trueup.input;

import dev.trueup.spec.Document;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads YAML that is passed on to a component: written in place, as text, or as {file: PATH}. */
final class Documents {
    private static final int MAX_KIBIBYTES = 256;
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private Documents() {}

    static Document read(Node node, Surroundings surroundings) {
        return limited(tree(node, surroundings), node);
    }

    /** A document of one kind, which need not name it. */
    static Document read(Type.DocumentOf type, Node node, Surroundings surroundings) {
        if (!(tree(node, surroundings) instanceof ObjectNode tree)) {
            throw new BadInput(node.position(), "must be a mapping, not a list");
        }
        tree.putIfAbsent("apiVersion", JSON.stringNode(type.apiVersion()));
        tree.putIfAbsent("kind", JSON.stringNode(type.kind()));
        if (!tree.path("kind").equals(JSON.stringNode(type.kind()))) {
            throw new BadInput(node.position(), "must be of the kind " + type.kind());
        }
        return limited(tree, node);
    }

    private static Document limited(JsonNode tree, Node node) {
        String json = tree.toString();
        if (json.length() > MAX_KIBIBYTES << 10) {
            throw new BadInput(node.position(), "is larger than the limit of " + MAX_KIBIBYTES + " KiB");
        }
        return new Document(json);
    }

    private static JsonNode tree(Node node, Surroundings surroundings) {
        Optional<Path> file = surroundings.namedFile(node);
        if (file.isEmpty() && !(node instanceof Node.Scalar)) {
            return convert(node);
        }
        JsonNode tree;
        try {
            tree = convert(YamlDocument.parse(
                    file.map(TextFile::read).orElseGet(() -> node.asScalar().text())));
        } catch (BadInput bad) {
            String line = bad.position().line() > 0 ? ", line " + bad.position().line() : "";
            String cause = String.valueOf(bad.getMessage()).replaceFirst("; ('trueup init'|a file describes).*", "");
            throw new BadInput(node.position(), file.map(Path::toString).orElse("its text") + line + ": " + cause);
        }
        if (!tree.isContainer()) {
            throw new BadInput(node.position(), "must be a YAML document, or {file: PATH}");
        }
        return tree;
    }

    private static JsonNode convert(Node node) {
        return switch (node) {
            case Node.Mapping mapping -> {
                ObjectNode object = JSON.objectNode();
                for (Node.Entry entry : mapping.entries()) {
                    if (object.replace(entry.key(), convert(entry.value())) != null) {
                        throw new BadInput(entry.position(), "this key is given twice");
                    }
                }
                yield object;
            }
            case Node.Sequence list ->
                JSON.arrayNode()
                        .addAll(list.items().stream().map(Documents::convert).toList());
            case Node.Scalar scalar -> scalar(scalar);
        };
    }

    /** By the rules of YAML 1.1, which is what Kubernetes reads. */
    private static JsonNode scalar(Node.Scalar scalar) {
        if (scalar.isNull()) {
            return JSON.nullNode();
        }
        if (scalar.plain() && scalar.text().matches("0[0-7]{1,10}")) {
            return JSON.numberNode(Long.parseLong(scalar.text(), 8));
        }
        return JsonMapper.shared().valueToTree(Scalars.guess(scalar));
    }
}
