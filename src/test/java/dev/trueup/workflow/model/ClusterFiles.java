package dev.trueup.workflow.model;

import dev.trueup.it.settings.Setting;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Valid cluster files for the model's hosts. Each takes one variant, or none, from each row of a table. */
public final class ClusterFiles {
    /** The files that are applied one after the other. */
    public record Sequence(String installed, String first, String second, boolean changesAFixedField) {}

    private static final String PLAIN = """
            name: shop
            kubernetes: 1.33.4
            hosts:
              - {name: cp1, address: 192.0.2.1, roles: [control-plane]}
              - {name: w1, address: 192.0.2.2, roles: [worker], groups: [big]}
              - {name: w2, address: 192.0.2.3, roles: [worker], groups: [big]}
            groups: {big: {}}
            """;

    private static final JsonNode TABLE = Yaml.read(Resources.text(ClusterFiles.class, "variants.yaml")
            .replace("FIRST_CA", quoted(Pki.certificate("first")))
            .replace("SECOND_CA", quoted(Pki.certificate("second"))));

    private ClusterFiles() {}

    /** The plain file with more settings, which are merged as those of a {@link Setting} are. */
    public static String with(String... settings) {
        ObjectNode file = Texts.object(PLAIN);
        Stream.of(settings).forEach(yaml -> new Setting.Stage(yaml, _ -> {}).mergeInto(file));
        return Yaml.write(file);
    }

    /** The second file often agrees with the first, since what a killed run has written is then all that differs. */
    public static Arbitrary<Sequence> sequences() {
        List<Arbitrary<List<String>>> rows = new ArrayList<>();
        for (JsonNode row : TABLE.path("changeable")) {
            Arbitrary<String> variant = variant(row, 1, 1);
            rows.add(Combinators.combine(variant, variant, variant, Arbitraries.integers().between(0, 3))
                    .as((installed, first, other, repeats) -> List.of(installed, first, List.of(first, first, installed, other).get(repeats))));
        }
        rows.add(variant(TABLE.path("fixed"), 3, 1).map(second -> List.of("", "", second)));
        return Combinators.combine(rows).as(chosen -> new Sequence(file(chosen, 0), file(chosen, 1), file(chosen, 2), !chosen.getLast().getLast().isEmpty()));
    }

    private static Arbitrary<String> variant(JsonNode row, int unset, int set) {
        return Arbitraries.frequencyOf(
                Tuple.of(unset, Arbitraries.just("")),
                Tuple.of(set, Arbitraries.of(row.valueStream().map(JsonNode::toString).toList())));
    }

    private static String file(List<List<String>> chosen, int index) {
        return with(chosen.stream().map(row -> row.get(index)).filter(yaml -> !yaml.isEmpty()).toArray(String[]::new));
    }

    private static String quoted(String text) {
        return JsonMapper.shared().writeValueAsString(text);
    }
}
