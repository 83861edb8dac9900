package dev.trueup.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * Adds a cluster to a user's kubeconfig. It works on YAML's nodes, so that other entries keep their spelling: kubectl
 * reads YAML 1.1, where an unquoted "yes" and a quoted one differ.
 */
record KubeconfigMerge(Path file, Kubeconfig ours, boolean force) {
    private static final LoadSettings LOAD = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(Integer.MAX_VALUE)
            .build();
    private static final DumpSettings DUMP = DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setSplitLines(false)
            .build();

    String into(String existing) {
        Optional<Node> parsed = parse(existing).filter(node -> !isNull(node));
        if (parsed.isEmpty()) {
            return ours.yaml();
        }
        Node theirs = parsed.get();
        if (!(theirs instanceof MappingNode) || !Set.of("", "Config").contains(text(theirs, "kind"))) {
            throw unusable("it is not a kubeconfig");
        }
        boolean sameCluster = named(theirs, "cluster", ours.name())
                .map(cluster -> text(cluster, Kubeconfig.CA).equals(ours.caData()))
                .orElse(true);
        if (!force) {
            refuseCollisions(theirs, sameCluster);
        }
        Node addition = parse(ours.yaml()).orElseThrow();
        Node merged = withEntry(theirs, addition, "cluster", sameCluster);
        merged = withEntry(merged, addition, "user", false);
        merged = withEntry(merged, addition, "context", true);
        for (String key : List.of("apiVersion", "kind", "current-context")) {
            if (text(merged, key).isEmpty()) {
                merged = with(merged, key, get(addition, key).orElseThrow());
            }
        }
        return new Present(DUMP)
                .emitToString(new Serialize(DUMP).serializeOne(merged).iterator());
    }

    private void refuseCollisions(Node theirs, boolean sameCluster) {
        if (!sameCluster) {
            throw taken("a cluster named " + ours.name() + " with a different CA");
        }
        for (Node entry : entries(theirs, "context")) {
            Node context = get(entry, "context").orElse(entry);
            String cluster = text(context, "cluster");
            if (cluster.isEmpty() || cluster.equals(ours.name())) {
                continue;
            }
            if (text(entry, "name").equals(ours.name())) {
                throw taken("a context named " + ours.name() + " for another cluster");
            }
            if (text(context, "user").equals(ours.userName())) {
                throw taken("a user named " + ours.userName() + " for another cluster");
            }
        }
    }

    /** @param keepFields whether an entry of the same name keeps the fields that ours lacks, such as a namespace */
    private Node withEntry(Node config, Node addition, String kind, boolean keepFields) {
        Node entry = entries(addition, kind).getFirst();
        String name = text(entry, "name");
        Node fresh = get(entry, kind).orElseThrow();
        Node body = keepFields
                ? named(config, kind, name).map(old -> overlay(old, fresh)).orElse(fresh)
                : fresh;
        List<Node> list = new ArrayList<>(entries(config, kind));
        if (list.stream().noneMatch(it -> text(it, "name").equals(name))) {
            list.add(entry);
        }
        list.replaceAll(it -> text(it, "name").equals(name) ? with(it, kind, body) : it);
        return with(config, kind + "s", new SequenceNode(Tag.SEQ, list, FlowStyle.BLOCK));
    }

    private Optional<Node> named(Node config, String kind, String name) {
        return entries(config, kind).stream()
                .filter(entry -> text(entry, "name").equals(name))
                .findFirst()
                .flatMap(entry -> get(entry, kind));
    }

    private List<Node> entries(Node config, String kind) {
        Optional<Node> list = get(config, kind + "s");
        if (list.isEmpty()) {
            return List.of();
        }
        if (list.get() instanceof SequenceNode sequence
                && sequence.getValue().stream().allMatch(MappingNode.class::isInstance)) {
            return sequence.getValue();
        }
        throw unusable("\"" + kind + "s\" is not a list of named entries");
    }

    /** The error names the line but does not quote it, since it may hold a key. */
    private Optional<Node> parse(String yaml) {
        try {
            new Load(LOAD).loadFromString(yaml); // only loading finds duplicate keys
            return new Compose(LOAD).composeString(yaml);
        } catch (MarkedYamlEngineException e) {
            throw unusable("it is not valid YAML"
                    + e.getProblemMark()
                            .map(at -> " at line " + (at.getLine() + 1))
                            .orElse(""));
        } catch (YamlEngineException e) {
            throw unusable("it is not valid YAML");
        }
    }

    private static Node overlay(Node base, Node top) {
        Node result = base;
        for (NodeTuple field : fields(top)) {
            result = with(result, key(field), field.getValueNode());
        }
        return result;
    }

    /** A copy, because an alias may share the original with another entry. */
    private static Node with(Node mapping, String key, Node value) {
        var field = new NodeTuple(new ScalarNode(Tag.STR, key, ScalarStyle.PLAIN), value);
        List<NodeTuple> fields = new ArrayList<>(fields(mapping));
        if (fields.stream().noneMatch(it -> key(it).equals(key))) {
            fields.add(field);
        }
        fields.replaceAll(it -> key(it).equals(key) ? field : it);
        return new MappingNode(Tag.MAP, fields, FlowStyle.BLOCK);
    }

    private static Optional<Node> get(Node mapping, String key) {
        return fields(mapping).stream()
                .filter(field -> key(field).equals(key))
                .map(NodeTuple::getValueNode)
                .filter(value -> !isNull(value))
                .findFirst();
    }

    private static String text(Node mapping, String key) {
        return get(mapping, key).orElse(null) instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    private static List<NodeTuple> fields(Node node) {
        return node instanceof MappingNode mapping ? mapping.getValue() : List.of();
    }

    private static String key(NodeTuple field) {
        return field.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    private static boolean isNull(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    private CommandException unusable(String why) {
        return new CommandException("cannot merge into " + file + ": " + why);
    }

    private CommandException taken(String what) {
        return new CommandException(file + " already has " + what + "; --force replaces it");
    }
}
