package dev.trueup.input;

import dev.trueup.input.Type.Group;
import dev.trueup.spec.PruneSpec;

/** The fields of pruning. */
final class PruneSchema {
    static final Group PRUNE = Group.of();

    private PruneSchema() {}

    static PruneSpec prune(Values prune) {
        return new PruneSpec();
    }
}
