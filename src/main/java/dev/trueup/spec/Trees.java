package dev.trueup.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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

    static <V> Map<String, V> sorted(Map<String, V> map) {
        return Collections.unmodifiableMap(new TreeMap<>(map));
    }

    static <V> Map<String, V> overlay(Map<String, V> base, Map<String, V> top) {
        Map<String, V> both = new TreeMap<>(base);
        both.putAll(top);
        return both;
    }

    /** Maps merge, and anything else is replaced. */
    static Map<String, Object> merge(Map<?, ?> base, Map<?, ?> top) {
        Map<String, Object> both = new LinkedHashMap<>(copyOf(base));
        top.forEach((key, value) -> both.merge(
                key.toString(),
                value,
                (below, above) -> below instanceof Map<?, ?> one && above instanceof Map<?, ?> other
                        ? merge(one, other)
                        : above));
        return both;
    }
}
