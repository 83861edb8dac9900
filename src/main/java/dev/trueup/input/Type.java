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
        /** Kept as it is written, and may be empty. */
        STRING("text"),
        /** A string that may also be left blank. */
        MARK("text"),
        WORDS("list, or text with commas"),
        TAINT("`KEY[=VALUE]:EFFECT`"),
        CERTIFICATES("certificates"),
        PRIVATE_KEY("private key"),
        DURATION("duration"),
        DOCUMENT("document"),
        INTEGER("integer"),
        BOOLEAN("boolean"),
        PATH("path"),
        AGENT("path or `none`"),
        SECRET("secret"),
        VERSION("version"),
        KUBERNETES_VERSION("version"),
        RANGES("one range, or one per family"),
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
        static Choice of(String... spellings) {
            Map<String, Object> words = new LinkedHashMap<>();
            Stream.of(spellings).forEach(word -> words.put(word, word));
            return new Choice(Collections.unmodifiableMap(words));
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

    /** A mapping whose keys the user chooses. */
    record MapOf(String keyLabel, Spelling spelling, Type value) implements Type {
        /** How keys are read. */
        public enum Spelling {
            LOWER_CASE,
            EXACT,
            FLAG
        }

        MapOf(String keyLabel, Type value) {
            this(keyLabel, Spelling.LOWER_CASE, value);
        }

        static MapOf exact(String keyLabel, Type value) {
            return new MapOf(keyLabel, Spelling.EXACT, value);
        }

        static MapOf flags(Type value) {
            return new MapOf("FLAG", Spelling.FLAG, value);
        }

        String spell(String key) {
            return switch (spelling) {
                case EXACT -> key;
                case LOWER_CASE -> key.toLowerCase(Locale.ROOT);
                case FLAG ->
                    key.toLowerCase(Locale.ROOT).replaceFirst("^--?", "").replace('_', '-');
            };
        }
    }

    /** A component's configuration file, with the version that it gets unless it names one. */
    record DocumentOf(String apiVersion, String kind) implements Type {}

    /** Part of a Kubernetes component's own configuration. */
    record Tree(ComponentConfig config) implements Type {}
}
