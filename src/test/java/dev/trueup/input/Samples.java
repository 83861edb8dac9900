package dev.trueup.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.ClusterSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Cluster files for the reader's tests. */
final class Samples {
    static final String MINIMAL = """
            name: shop
            kubernetes: 1.33.4
            hosts:
              - name: cp1
                address: 192.0.2.1
                roles: [control-plane]
            """;

    private Samples() {}

    static Reading read(String yaml) {
        var environment = Map.of("HOME", "/home/op", "PASS", "from env");
        return ClusterFile.parse(yaml, "c.yaml", new Surroundings(Path.of("/clusters"), environment));
    }

    static ClusterSpec spec(String yaml) {
        Reading reading = read(yaml);
        assertThat(reading.problems()).isEmpty();
        return reading.spec().orElseThrow();
    }

    static List<String> problems(String yaml) {
        return read(yaml).problems().stream().map(Problem::toString).toList();
    }
}
