package dev.trueup.input;

import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.TEXT;

import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.ListOf;
import dev.trueup.spec.PruneSpec;

/** The fields of pruning. */
final class PruneSchema {
    static final Group PRUNE = Group.of(optional(
            "exclude",
            new ListOf(TEXT),
            "Labels, as `KEY` or `KEY=VALUE`, of Nodes that others own and `--prune` leaves alone."));

    private PruneSchema() {}

    static PruneSpec prune(Values prune) {
        return new PruneSpec(prune.list("exclude", String.class));
    }
}
