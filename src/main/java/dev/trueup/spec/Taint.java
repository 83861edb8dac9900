package dev.trueup.spec;

import java.util.List;

/** A Node's taint; the value may be empty. */
public record Taint(String key, String value, String effect) {
    public static final List<String> EFFECTS = List.of("NoSchedule", "PreferNoSchedule", "NoExecute");

    /** A Node has at most one taint with the same key and effect. */
    public String identity() {
        return key + ":" + effect;
    }

    /** As kubectl writes it. */
    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
