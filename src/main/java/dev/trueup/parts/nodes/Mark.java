package dev.trueup.parts.nodes;

import dev.trueup.facts.NodeFact;
import dev.trueup.spec.NodeSpec;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A place on a Node that holds one value.
 *
 * @param key for a taint, key:effect, since a Node can bear one key with several effects
 */
record Mark(Kind kind, String key) implements Comparable<Mark> {
    private static final Comparator<Mark> ORDER =
            Comparator.comparing(Mark::kind).thenComparing(Mark::key);

    enum Kind {
        LABEL,
        TAINT,
        ANNOTATION;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        String plural() {
            return word() + "s";
        }
    }

    static Mark label(String key) {
        return new Mark(Kind.LABEL, key);
    }

    static Mark annotation(String key) {
        return new Mark(Kind.ANNOTATION, key);
    }

    static Mark taint(String key, String effect) {
        return new Mark(Kind.TAINT, key + ":" + effect);
    }

    /** Everything that a Node bears. */
    static Map<Mark, String> on(NodeFact node) {
        Map<Mark, String> marks = new TreeMap<>();
        node.labels().forEach((key, value) -> marks.put(label(key), value));
        node.annotations().forEach((key, value) -> marks.put(annotation(key), value));
        node.taints().forEach(taint -> marks.put(taint(taint.key(), taint.effect()), taint.value()));
        return marks;
    }

    /** Everything that the file gives a Node. */
    static Map<Mark, String> in(NodeSpec node) {
        Map<Mark, String> marks = new TreeMap<>();
        node.labels().forEach((key, value) -> marks.put(label(key), value));
        node.annotations().forEach((key, value) -> marks.put(annotation(key), value));
        node.taints().forEach(taint -> marks.put(taint(taint.key(), taint.effect()), taint.value()));
        return marks;
    }

    /** Of a taint only. */
    NodeFact.NodeTaint asTaint(String value) {
        int colon = key.lastIndexOf(':');
        return new NodeFact.NodeTaint(key.substring(0, colon), value, key.substring(colon + 1));
    }

    boolean evicts() {
        return kind == Kind.TAINT && key.endsWith(":NoExecute");
    }

    /** Whether it keeps off pods that do not tolerate it, rather than only making the Node their last choice. */
    boolean repels() {
        return evicts() || (kind == Kind.TAINT && key.endsWith(":NoSchedule"));
    }

    @Override
    public int compareTo(Mark other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return "the " + kind.word() + " " + key;
    }
}
