package dev.trueup.parts;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.trueup.kubeadm.Yaml;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Unified diffs for plans. */
public final class Diffs {
    private static final int CONTEXT_LINES = 2;

    private Diffs() {}

    public static String unified(String name, String present, String wanted) {
        List<String> before = present.lines().toList();
        return UnifiedDiffUtils.generateUnifiedDiff(
                        name,
                        name + " (wanted)",
                        before,
                        DiffUtils.diff(before, wanted.lines().toList()),
                        CONTEXT_LINES)
                .stream()
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    public static String unified(String name, JsonNode present, JsonNode wanted) {
        return unified(name, present.isMissingNode() ? "" : Yaml.show(present), Yaml.show(wanted));
    }
}
