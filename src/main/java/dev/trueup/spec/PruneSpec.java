package dev.trueup.spec;

import java.util.List;

/** Which Nodes are never removed for being missing from the file. */
public record PruneSpec() {

    void check(ClusterSpec spec, List<Finding> findings) {}
}
