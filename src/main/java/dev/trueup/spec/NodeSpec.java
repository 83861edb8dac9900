package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The marks that the file puts on a Node. */
public record NodeSpec(Map<String, String> labels, List<Taint> taints, Map<String, String> annotations) {
    public NodeSpec {
        labels = Trees.sorted(labels);
        taints = List.copyOf(taints);
        annotations = Trees.sorted(annotations);
    }

    NodeSpec under(NodeSpec top) {
        Map<String, Taint> merged = new TreeMap<>();
        Stream.concat(taints.stream(), top.taints.stream()).forEach(taint -> merged.put(taint.identity(), taint));
        return new NodeSpec(
                Trees.overlay(labels, top.labels),
                List.copyOf(merged.values()),
                Trees.overlay(annotations, top.annotations));
    }
}
