package dev.trueup.input;

import java.util.Optional;

/**
 * One field of the cluster file.
 *
 * @param defaultValue as a user would write it
 * @param meaning one line of Markdown
 */
public record Field(String name, Type type, boolean required, Optional<String> defaultValue, String meaning) {
    static Field required(String name, Type type, String meaning) {
        return new Field(name, type, true, Optional.empty(), meaning);
    }

    static Field optional(String name, Type type, String meaning) {
        return new Field(name, type, false, Optional.empty(), meaning);
    }

    static Field defaulted(String name, Type type, String defaultValue, String meaning) {
        return new Field(name, type, false, Optional.of(defaultValue), meaning);
    }
}
