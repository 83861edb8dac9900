package dev.trueup.input;

import dev.trueup.spec.ComponentConfig;
import dev.trueup.spec.ComponentConfig.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Reads a component's free-form configuration. A known top-level field gives its values their type. */
record ConfigTree(Problems problems) {
    Map<String, Object> read(ComponentConfig config, Node.Mapping mapping, String path) {
        return entries(mapping, path, config::spelling, key -> config.fields().getOrDefault(key, Shape.ANY));
    }

    private Map<String, Object> entries(
            Node.Mapping mapping, String path, UnaryOperator<String> spelling, Function<String, Shape> shapeOf) {
        Map<String, Object> tree = new LinkedHashMap<>();
        var keys = new Keys(problems, path);
        for (Node.Entry entry : mapping.entries()) {
            String key = spelling.apply(entry.key());
            if (keys.isFirst(key, entry)) {
                problems.locate(keys.path(key), entry.position());
                value(entry.value(), shapeOf.apply(key), keys.path(key)).ifPresent(value -> tree.put(key, value));
            }
        }
        return tree;
    }

    private Optional<Object> value(Node node, Shape shape, String path) {
        try {
            if (node.isNull()) {
                throw new BadInput(node.position(), "has no value; give one, or remove it to get the default");
            }
            return Optional.of(
                    switch (shape) {
                        case BOOLEAN -> Scalars.bool(node);
                        case INTEGER -> Scalars.integer(node);
                        case NUMBER -> Scalars.number(node);
                        case TEXT, DURATION -> node.asScalar().text();
                        case TEXT_LIST -> items(node, Shape.TEXT, path);
                        case LIST -> items(node, Shape.ANY, path);
                        case TEXT_MAP -> entries(node.asMapping(), path, Shape.TEXT);
                        case BOOLEAN_MAP -> entries(node.asMapping(), path, Shape.BOOLEAN);
                        case MAP -> entries(node.asMapping(), path, Shape.ANY);
                        case ANY -> untyped(node, path);
                    });
        } catch (BadInput bad) {
            problems.error(bad.position(), path, String.valueOf(bad.getMessage()));
            return Optional.empty();
        }
    }

    private Map<String, Object> entries(Node.Mapping mapping, String path, Shape shape) {
        return entries(mapping, path, key -> key, _ -> shape);
    }

    private List<Object> items(Node node, Shape shape, String path) {
        return node.asList().stream()
                .flatMap(item -> value(item, shape, path).stream())
                .toList();
    }

    private Object untyped(Node node, String path) {
        return switch (node) {
            case Node.Mapping mapping -> entries(mapping, path, Shape.ANY);
            case Node.Sequence list -> items(list, Shape.ANY, path);
            case Node.Scalar scalar -> Scalars.guess(scalar);
        };
    }
}
