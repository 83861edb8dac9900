package dev.trueup.input;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values of one {@link Type.Group}, converted and with defaults filled in. */
record Values(Map<String, Object> byName) {
    static final Values NONE = new Values(Map.of());

    <T> Optional<T> find(String name, Class<T> type) {
        return Optional.ofNullable(byName.get(name)).map(type::cast);
    }

    /** For a field with a default. */
    <T> T get(String name, Class<T> type) {
        return find(name, type).orElseThrow();
    }

    /** Empty for one that is missing; if it is required, that has been reported already. */
    String text(String name) {
        return find(name, String.class).orElse("");
    }

    Values group(String name) {
        return find(name, Values.class).orElse(NONE);
    }

    <T> List<T> list(String name, Class<T> itemType) {
        return byName.get(name) instanceof List<?> items
                ? items.stream().map(itemType::cast).toList()
                : List.of();
    }

    <T> Map<String, T> map(String name, Class<T> valueType) {
        Map<String, T> typed = new LinkedHashMap<>();
        if (byName.get(name) instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> typed.put((String) key, valueType.cast(value)));
        }
        return Collections.unmodifiableMap(typed);
    }

    /** These values, and the other's where there are none. */
    Values over(Values other) {
        Map<String, Object> both = new HashMap<>(other.byName);
        both.putAll(byName);
        return new Values(both);
    }
}
