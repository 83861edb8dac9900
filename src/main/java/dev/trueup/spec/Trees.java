package dev.trueup.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Deep, unmodifiable copies that keep their order, so that what is rendered from them is the same on every run. */
final class Trees {
    private Trees() {}

    static Map<String, Object> copyOf(Map<?, ?> tree) {
        Map<String, Object> copy = new LinkedHashMap<>();
        tree.forEach((key, value) -> copy.put(key.toString(), copyOfValue(value)));
        return Collections.unmodifiableMap(copy);
    }

    private static Object copyOfValue(Object value) {
        return switch (value) {
            case Map<?, ?> map -> copyOf(map);
            case List<?> list -> list.stream().map(Trees::copyOfValue).toList();
            default -> value;
        };
    }
}
