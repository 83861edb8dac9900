package dev.trueup.input;

import java.util.HashMap;
import java.util.Map;

/** The keys seen so far in one mapping. */
final class Keys {
    private final Problems problems;
    private final String parent;
    private final Map<String, Position> seen = new HashMap<>();

    Keys(Problems problems, String parent) {
        this.problems = problems;
        this.parent = parent;
    }

    String path(String key) {
        return parent.isEmpty() ? key : parent + "." + key;
    }

    /** Reports the entry if an earlier one stood for the same key. */
    boolean isFirst(String key, Node.Entry entry) {
        Position earlier = seen.putIfAbsent(key, entry.position());
        if (earlier != null) {
            problems.error(entry.position(), path(key), "is given twice; the first is on line " + earlier.line());
        }
        return earlier == null;
    }
}
