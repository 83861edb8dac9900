package dev.trueup.input;

import dev.trueup.spec.ComponentConfig;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a field of the cluster file holds. */
public sealed interface Type {
    /** A value that is usually one piece of text. */
    enum Simple implements Type {
        TEXT("text"),
        INTEGER("integer"),
        BOOLEAN("boolean"),
        PATH("path"),
        AGENT("path or `none`"),
        SECRET("secret"),
        VERSION("version"),
        KUBERNETES_VERSION("version"),
        CIDR("IPv4 range"),
        LOCATION("URL or path"),
        SHA256("SHA-256"),
        TOML("TOML text");

        private final String label;

        Simple(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /** One of a few words, in any letter case, each standing for a value. */
    record Choice(Map<String, Object> words) implements Type {
        static Choice of(String onlyWord) {
            return new Choice(Map.of(onlyWord, onlyWord));
        }

        static Choice of(Class<? extends Enum<?>> constants) {
            Map<String, Object> words = new LinkedHashMap<>();
            for (Enum<?> constant : constants.getEnumConstants()) {
                words.put(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'), constant);
            }
            return new Choice(Collections.unmodifiableMap(words));
        }
    }

    /** A mapping with fixed keys. */
    record Group(List<Field> fields) implements Type {
        static Group of(Field... fields) {
            return new Group(List.of(fields));
        }

        Group with(Group more) {
            return new Group(
                    Stream.concat(fields.stream(), more.fields.stream()).toList());
        }

        List<String> names() {
            return fields.stream().map(Field::name).toList();
        }
    }

    /** A list. A single item needs no brackets. */
    record ListOf(Type item, int maxItems) implements Type {
        ListOf(Type item) {
            this(item, YamlTree.MAX_ITEMS);
        }
    }

    /** A mapping whose keys the user chooses. They are read in lower case. */
    record MapOf(String keyLabel, Type value) implements Type {}

    /** Part of a Kubernetes component's own configuration. */
    record Tree(ComponentConfig config) implements Type {}
}
