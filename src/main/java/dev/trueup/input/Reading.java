package dev.trueup.input;

import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.Optional;

/**
 * What a reader made of a file.
 *
 * @param spec present unless a problem is an error
 * @param problems in the order of the file
 */
public record Reading(Optional<ClusterSpec> spec, List<Problem> problems) {
    public Reading {
        problems = List.copyOf(problems);
    }
}
