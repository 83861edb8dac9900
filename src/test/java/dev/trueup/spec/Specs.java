package dev.trueup.spec;

import dev.trueup.input.ClusterFile;
import dev.trueup.input.Reading;
import dev.trueup.input.Surroundings;
import java.nio.file.Path;
import java.util.Map;

/** Specs for tests, from the text of a cluster file. */
public final class Specs {
    private Specs() {}

    /** Fails with the file's problems if one is an error. Relative paths start at the working directory. */
    public static ClusterSpec parse(String yaml) {
        Reading reading = ClusterFile.parse(yaml, "cluster.yaml", new Surroundings(Path.of(""), Map.of()));
        return reading.spec().orElseThrow(() -> new AssertionError("invalid cluster file: " + reading.problems()));
    }
}
