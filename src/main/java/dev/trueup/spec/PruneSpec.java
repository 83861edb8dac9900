package dev.trueup.spec;

import java.util.List;
import java.util.Map;

/**
 * Which Nodes are never removed for being missing from the file.
 *
 * @param exclude labels as KEY or KEY=VALUE; a Node that bears any of them is somebody else's
 */
public record PruneSpec(List<String> exclude) {
    public PruneSpec {
        exclude = List.copyOf(exclude);
    }

    public boolean excludes(Map<String, String> labels) {
        return labels.entrySet().stream()
                .anyMatch(label ->
                        exclude.contains(label.getKey()) || exclude.contains(label.getKey() + "=" + label.getValue()));
    }

    void check(ClusterSpec spec, List<Finding> findings) {
        for (int i = 0; i < exclude.size(); i++) {
            String[] pair = exclude.get(i).split("=", 2);
            String field = "prune.exclude[" + i + "]";
            NodeRules.misspelling(pair[0], pair.length > 1 ? pair[1] : "")
                    .ifPresent(
                            rule -> findings.add(Finding.error(field, "must be a label as KEY or KEY=VALUE; " + rule)));
        }
        if (excludes(spec.nodes().labels())) {
            findings.add(Finding.warning(
                    "prune.exclude", "matches a label that nodes.labels gives every Node, so --prune removes none"));
        }
    }
}
