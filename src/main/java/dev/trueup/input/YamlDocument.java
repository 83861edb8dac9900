package dev.trueup.input;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parses YAML, and forgives indentation with tabs where its meaning is beyond doubt. */
final class YamlDocument {
    private static final Pattern TAB_INDENT = Pattern.compile("(?m)^ *-?\\t");
    private static final List<Integer> TAB_WIDTHS = List.of(2, 4, 8);

    private YamlDocument() {}

    /** Throws {@link BadInput}. */
    static Node parse(String text) {
        try {
            return YamlTree.build(new YamlSource(text, 0));
        } catch (BadInput refusal) {
            if (!TAB_INDENT.matcher(text).find()) {
                throw refusal;
            }
            return parseWithTabs(text, refusal);
        }
    }

    /** Every usual tab width that gives valid YAML must give the same tree. */
    private static Node parseWithTabs(String text, BadInput strictRefusal) {
        List<Node> trees = new ArrayList<>();
        BadInput furthest = strictRefusal;
        for (int width : TAB_WIDTHS) {
            try {
                trees.add(YamlTree.build(new YamlSource(text, width)));
            } catch (BadInput refusal) {
                furthest = refusal.position().line() > furthest.position().line() ? refusal : furthest;
            }
        }
        if (trees.isEmpty()) {
            throw furthest;
        }
        if (trees.stream().map(YamlDocument::outline).distinct().count() > 1) {
            throw new BadInput(
                    strictRefusal.position(), "tabs and spaces are mixed so that the nesting is unclear; use spaces");
        }
        return trees.getFirst();
    }

    private static Object outline(Node node) {
        return switch (node) {
            case Node.Scalar scalar -> scalar.text().lines().map(String::strip).collect(Collectors.joining("\n"));
            case Node.Sequence list ->
                list.items().stream().map(YamlDocument::outline).toList();
            case Node.Mapping mapping ->
                mapping.entries().stream()
                        .map(entry -> Map.entry(entry.key(), outline(entry.value())))
                        .toList();
        };
    }
}
