package dev.trueup.input;

import dev.trueup.spec.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Walks YAML along the schema. What cannot be read is reported and left out, so that the walk goes on. */
final class Binder {
    /** Top-level keys with this prefix are ignored: a place to define anchors. */
    private static final String EXTENSION = "x-";

    private static final Pattern WORD = Pattern.compile("[\\w\\p{Z}\\p{Cf}.-]+");

    private final Problems problems;
    private final SimpleValues simpleValues;

    Binder(Problems problems, SimpleValues simpleValues) {
        this.problems = problems;
        this.simpleValues = simpleValues;
    }

    Values bind(Type.Group group, Node.Mapping mapping, String path) {
        Map<String, Object> values = new HashMap<>();
        Set<String> written = new HashSet<>();
        var keys = new Keys(problems, path);
        for (Node.Entry entry : mapping.entries()) {
            Optional<Field> known = group.fields().stream()
                    .filter(field -> field.name().equalsIgnoreCase(entry.key()))
                    .findFirst();
            if (known.isEmpty()) {
                reportUnknown(group, entry, path).ifPresent(written::add);
            } else if (keys.isFirst(known.get().name(), entry) && !entry.value().isNull()) {
                Field field = known.get();
                written.add(field.name());
                problems.locate(
                        keys.path(field.name()),
                        entry.value() instanceof Node.Scalar value ? value.position() : entry.position());
                bind(field.type(), entry.value(), keys.path(field.name()))
                        .ifPresent(value -> values.put(field.name(), value));
            }
        }
        for (Field field : group.fields()) {
            if (field.required() && !written.contains(field.name())) {
                problems.error(mapping.position(), keys.path(field.name()), "is required");
            }
            if (!values.containsKey(field.name())) {
                defaultOf(field, keys.path(field.name())).ifPresent(value -> values.put(field.name(), value));
            }
        }
        return new Values(values);
    }

    private Optional<Object> bind(Type type, Node node, String path) {
        try {
            return Optional.of(
                    switch (type) {
                        case Type.Simple simple -> simpleValues.read(simple, node, path);
                        case Type.Choice choice -> choose(choice, node.asScalar());
                        case Type.Group group ->
                            node.isNull()
                                    ? defaults(group, node.position(), path)
                                    : bind(group, node.asMapping(), path);
                        case Type.ListOf list -> list(list, node, path);
                        case Type.MapOf map -> map(map, node.asMapping(), path);
                        case Type.DocumentOf document -> Documents.read(document, node, simpleValues.surroundings());
                        case Type.Tree tree -> new ConfigTree(problems).read(tree.config(), node.asMapping(), path);
                    });
        } catch (BadInput bad) {
            problems.error(bad.position(), path, String.valueOf(bad.getMessage()));
            return Optional.empty();
        }
    }

    private Optional<Object> defaultOf(Field field, String path) {
        if (field.type() instanceof Type.Group group) {
            return Optional.of(defaults(group, Position.WHOLE_FILE, path));
        }
        return field.defaultValue()
                .flatMap(text -> bind(field.type(), Node.Scalar.of(text, Position.WHOLE_FILE), path));
    }

    private Values defaults(Type.Group group, Position position, String path) {
        return bind(group, new Node.Mapping(List.of(), position), path);
    }

    private static Object choose(Type.Choice choice, Node.Scalar scalar) {
        String typed = scalar.text().strip();
        for (var word : choice.words().entrySet()) {
            if (word.getKey().equalsIgnoreCase(typed)) {
                return word.getValue();
            }
        }
        Set<String> words = choice.words().keySet();
        throw new BadInput(
                scalar.position(),
                "must be " + String.join(" or ", words) + ", not " + Wording.quote(typed)
                        + (typed.contains(",")
                                ? "; a list needs brackets: [a, b]"
                                : Wording.didYouMean(typed, words).orElse("")));
    }

    private List<Object> list(Type.ListOf type, Node node, String path) {
        List<Object> items = new ArrayList<>();
        List<Node> nodes = node.asList();
        if (nodes.size() > type.maxItems()) {
            throw new BadInput(node.position(), "has more entries than the limit of " + type.maxItems());
        }
        for (int i = 0; i < nodes.size(); i++) {
            String itemPath = path + "[" + i + "]";
            problems.locate(itemPath, nodes.get(i).position());
            Optional<Object> item = bind(type.item(), nodes.get(i), itemPath);
            if (item.isPresent()) {
                items.add(item.get());
            } else if (type.item() instanceof Type.Group) {
                // Keeps the later items at the indexes that findings will name.
                items.add(Values.NONE);
            } else {
                problems.markUnreadable(path);
            }
        }
        return items;
    }

    private Map<String, Object> map(Type.MapOf type, Node.Mapping mapping, String path) {
        Map<String, Object> values = new LinkedHashMap<>();
        var keys = new Keys(problems, path);
        for (Node.Entry entry : mapping.entries()) {
            String key = type.spell(entry.key());
            if (key.contains("@")) {
                problems.error(entry.position(), path, "a key must hold no credentials");
            } else if (keys.isFirst(key, entry)) {
                problems.locate(keys.path(key), entry.position());
                bind(type.value(), entry.value(), keys.path(key)).ifPresent(value -> values.put(key, value));
            }
        }
        return values;
    }

    /** Returns the field that was probably meant, which then need not be reported as missing too. */
    private Optional<String> reportUnknown(Type.Group group, Node.Entry entry, String path) {
        if (path.isEmpty() && entry.key().startsWith(EXTENSION)) {
            return Optional.empty();
        }
        // In {password: a,b} or {password:a}, part of the password has become a key.
        if (!WORD.matcher(entry.key()).matches()
                || (entry.value().isNull() && group.names().contains("password"))) {
            problems.error(
                    entry.position(),
                    "",
                    "unknown field; a colon needs a space after it, and a value with a comma needs quotes");
            return Optional.empty();
        }
        Optional<String> meant = Wording.nearest(entry.key(), group.names());
        problems.error(
                entry.position(),
                "",
                "unknown field " + Wording.quote(entry.key()) + (path.isEmpty() ? "" : " in " + path)
                        + Wording.didYouMean(entry.key(), group.names())
                                .orElse("; the fields here are " + String.join(", ", group.names())));
        meant.ifPresent(name -> problems.markUnreadable(new Keys(problems, path).path(name)));
        return meant;
    }
}
