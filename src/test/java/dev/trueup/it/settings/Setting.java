package dev.trueup.it.settings;

import dev.trueup.it.support.Cluster;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Fields of the cluster file through their life: set, changed and removed, each time with a check of the running system.
 * The texts are YAML that is merged into the lab's file; in them "hosts" maps a host's name to its fields, and a list
 * is appended to one that another case has set.
 *
 * @param batch cases that cannot stand in one file have different numbers, from 1
 * @param consents the --allow kinds that its changes need
 */
public record Setting(String name, int batch, List<String> consents, Stage set, Stage changed, Stage removed) {
    private static final Stage UNCHECKED = new Stage("", _ -> {
        throw new AssertionError("this stage has no check");
    });

    /** What the file says, and what must then be true. */
    public record Stage(String yaml, Consumer<Cluster> check) {
        public ObjectNode tree() {
            return new YAMLMapper().readTree(yaml) instanceof ObjectNode tree
                    ? tree
                    : JsonNodeFactory.instance.objectNode();
        }

        public void mergeInto(ObjectNode file) {
            ObjectNode fields = tree();
            JsonNode hosts = fields.remove("hosts");
            merge(file, fields);
            if (hosts != null) {
                file.path("hosts")
                        .forEach(host -> merge(
                                (ObjectNode) host, hosts.path(host.path("name").asString())));
            }
        }

        private static void merge(ObjectNode base, JsonNode top) {
            top.properties().forEach(field -> {
                switch (base.path(field.getKey())) {
                    case ObjectNode inner -> merge(inner, field.getValue());
                    case ArrayNode list when field.getValue() instanceof ArrayNode more -> list.addAll(more);
                    default -> base.set(field.getKey(), field.getValue());
                }
            });
        }
    }

    public static Setting named(String name) {
        return new Setting(name, 1, List.of(), UNCHECKED, UNCHECKED, UNCHECKED);
    }

    public Setting inBatch(int number) {
        return new Setting(name, number, consents, set, changed, removed);
    }

    public Setting allowing(String... kinds) {
        return new Setting(name, batch, List.of(kinds), set, changed, removed);
    }

    public Setting set(String yaml, Consumer<Cluster> check) {
        return new Setting(name, batch, consents, new Stage(yaml, check), changed, removed);
    }

    public Setting change(String yaml, Consumer<Cluster> check) {
        return new Setting(name, batch, consents, set, new Stage(yaml, check), removed);
    }

    public Setting remove(Consumer<Cluster> check) {
        return new Setting(name, batch, consents, set, changed, new Stage("", check));
    }
}
