package dev.trueup.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/**
 * Builds a file's one document from the parser's events. The library's own composer is not used, because it has no
 * limit on depth or on what aliases expand to, and its errors quote the file.
 */
final class YamlTree {
    static final int MAX_DEPTH = 50;
    static final int MAX_VALUES = 500_000;
    static final int MAX_CHARACTERS = 16_000_000;
    static final int MAX_ITEMS = 10_000;
    static final int MAX_KEY_LENGTH = 300;
    private static final String TEXT_TAG = "tag:yaml.org,2002:str";

    /** An anchored node, with what it adds to the tree wherever an alias repeats it. */
    private record Anchored(Node node, int values, int characters, int height) {}

    private final YamlSource source;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int values;
    private int characters;
    private int deepest;

    private YamlTree(YamlSource source) {
        this.source = source;
    }

    /** Throws {@link BadInput}. Empty documents, as after a final "---", do not count. */
    static Node build(YamlSource source) {
        var tree = new YamlTree(source);
        Node document = null;
        for (Event event = source.next(); event.getEventId() != Event.ID.StreamEnd; event = source.next()) {
            if (event instanceof NodeEvent) {
                Node node = tree.node(event, 1);
                if (!node.isNull()) {
                    if (document != null) {
                        throw new BadInput(node.position(), "a second YAML document; a file describes one cluster");
                    }
                    document = node;
                }
            }
        }
        if (document == null) {
            throw new BadInput(Position.WHOLE_FILE, "is empty; 'trueup init' writes a file to start from");
        }
        return document;
    }

    private Node node(Event event, int depth) {
        Position position = source.position(event);
        if (event instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias().getValue());
            if (anchored == null) {
                throw new BadInput(position, "this alias has no anchor before it; quote text that starts with *");
            }
            count(anchored.values(), anchored.characters(), depth + anchored.height(), position);
            return anchored.node();
        }
        if (event instanceof CollectionStartEvent collection) {
            refuseTag(collection.getTag(), position);
        }
        int valuesBefore = values;
        int charactersBefore = characters;
        int deepestBefore = deepest;
        deepest = 0;
        count(1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0, depth, position);
        Node node = event instanceof ScalarEvent scalar
                ? scalar(scalar, position)
                : event.getEventId() == Event.ID.SequenceStart ? sequence(position, depth) : mapping(position, depth);
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(
                        anchor.getValue(),
                        new Anchored(node, values - valuesBefore, characters - charactersBefore, deepest - depth)));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private void count(int moreValues, int moreCharacters, int depth, Position position) {
        values += moreValues;
        characters += moreCharacters;
        deepest = Math.max(deepest, depth);
        if (depth > MAX_DEPTH) {
            throw new BadInput(position, "nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
        if (values > MAX_VALUES || characters > MAX_CHARACTERS) {
            throw new BadInput(
                    position,
                    "exceeds the limit of %d values or %d characters, with aliases expanded"
                            .formatted(MAX_VALUES, MAX_CHARACTERS));
        }
    }

    private Node scalar(ScalarEvent event, Position position) {
        refuseTag(event.getTag().filter(tag -> !tag.equals(TEXT_TAG)), position);
        if (event.getAnchor().isPresent() && event.isPlain() && event.getValue().isEmpty()) {
            throw new BadInput(position, "this anchor has no value; quote text that starts with &");
        }
        return new Node.Scalar(
                event.getValue(),
                event.isPlain() && event.getTag().isEmpty(),
                position,
                event.isLiteral() ? Optional.of(source.blockStart(position, event.getValue())) : Optional.empty());
    }

    private static void refuseTag(Optional<String> tag, Position position) {
        if (tag.isPresent()) {
            throw new BadInput(position, "YAML tags are not supported; quote text that starts with !");
        }
    }

    private Node sequence(Position position, int depth) {
        List<Node> items = new ArrayList<>();
        for (Event event = source.next(); event.getEventId() != Event.ID.SequenceEnd; event = source.next()) {
            items.add(node(event, depth + 1));
            limitItems(items.size(), position);
        }
        return new Node.Sequence(List.copyOf(items), position);
    }

    /** Duplicate keys are kept, for the reader to report among the other problems. */
    private Node mapping(Position position, int depth) {
        List<Node.Entry> own = new ArrayList<>();
        Map<String, Node.Entry> merged = new LinkedHashMap<>();
        for (Event event = source.next(); event.getEventId() != Event.ID.MappingEnd; event = source.next()) {
            if (!(node(event, depth + 1) instanceof Node.Scalar key)) {
                throw new BadInput(source.position(event), "a key must be text; quote a value that starts with {{");
            }
            if (key.text().length() > MAX_KEY_LENGTH) {
                throw new BadInput(
                        key.position(), "a key is longer than the limit of " + MAX_KEY_LENGTH + " characters");
            }
            Node value = node(source.next(), depth + 1);
            if (key.plain() && key.text().equals("<<")) {
                value.asList().forEach(defaults -> merge(defaults, merged));
            } else {
                own.add(new Node.Entry(key.text(), key.position(), value));
            }
            limitItems(own.size() + merged.size(), position);
        }
        own.forEach(entry -> merged.remove(entry.key()));
        own.addAll(0, merged.values());
        return new Node.Mapping(List.copyOf(own), position);
    }

    private static void limitItems(int items, Position position) {
        if (items > MAX_ITEMS) {
            throw new BadInput(position, "has more entries than the limit of " + MAX_ITEMS);
        }
    }

    private static void merge(Node defaults, Map<String, Node.Entry> merged) {
        if (!(defaults instanceof Node.Mapping mapping)) {
            throw new BadInput(defaults.position(), "only a mapping can be merged with <<");
        }
        Set<String> keys = new HashSet<>();
        for (Node.Entry entry : mapping.entries()) {
            if (!keys.add(entry.key())) {
                throw new BadInput(entry.position(), "this key is given twice");
            }
            merged.putIfAbsent(entry.key(), entry);
        }
    }
}
