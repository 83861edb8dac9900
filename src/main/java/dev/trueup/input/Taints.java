package dev.trueup.input;

import dev.trueup.spec.Taint;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a taint as kubectl writes it, or as a Node's spec has it. */
final class Taints {
    private static final Pattern FORM = Pattern.compile("([^=:]+)(?:=([^=:]*))?:([^=:]+)");
    private static final String USAGE = "must be KEY[=VALUE]:EFFECT, or {key, value, effect}";

    private Taints() {}

    static Taint read(Node node) {
        if (node instanceof Node.Mapping mapping) {
            Map<String, String> fields = new HashMap<>();
            mapping.entries()
                    .forEach(entry -> fields.put(entry.key().toLowerCase(Locale.ROOT), Scalars.mark(entry.value())));
            if (fields.size() < mapping.entries().size()
                    || !Set.of("key", "value", "effect").containsAll(fields.keySet())) {
                throw new BadInput(node.position(), USAGE);
            }
            return new Taint(
                    fields.getOrDefault("key", ""),
                    fields.getOrDefault("value", ""),
                    effect(fields.getOrDefault("effect", ""), node));
        }
        Matcher form = FORM.matcher(Scalars.text(node));
        if (!form.matches()) {
            throw new BadInput(node.position(), USAGE);
        }
        return new Taint(form.group(1), Objects.toString(form.group(2), ""), effect(form.group(3), node));
    }

    private static String effect(String typed, Node node) {
        return Taint.EFFECTS.stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() ->
                        new BadInput(node.position(), "a taint's effect is " + String.join(" or ", Taint.EFFECTS)));
    }
}
