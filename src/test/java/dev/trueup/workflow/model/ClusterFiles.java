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
    /**
     * The files that are applied one after the other.
     *
     * @param unfit the second with a change that a running cluster cannot take
     */
    public record Sequence(String installed, String first, String second, String unfit) {}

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

    /**
     * Files that differ in many rows restart every process, which would hide a restart that is missed. So each file is
     * often close to the one before it, and the second may be the first again.
     */
    public static Arbitrary<Sequence> sequences() {
        return Combinators.combine(Arbitraries.of(25, 60), Arbitraries.of(0, 10, 50))
                .flatAs(ClusterFiles::sequences);
    }

    /** The numbers are the chances, in percent, that a row is chosen anew for the first and for the second file. */
    private static Arbitrary<Sequence> sequences(int firstChance, int secondChance) {
        List<Arbitrary<List<String>>> rows = new ArrayList<>();
        for (JsonNode row : TABLE.path("changeable")) {
            Arbitrary<String> variant = either(33, Arbitraries.just(""), variants(row));
            rows.add(variant.flatMap(installed -> either(firstChance, variant, Arbitraries.just(installed))
                    .flatMap(first -> either(secondChance, variant, Arbitraries.just(first))
                            .map(second -> List.of(installed, first, second, second)))));
        }
        rows.add(variants(TABLE.path("fixed")).map(change -> List.of("", "", "", change)));
        return Combinators.combine(rows)
                .as(chosen -> new Sequence(file(chosen, 0), file(chosen, 1), file(chosen, 2), file(chosen, 3)));
    }

    private static Arbitrary<String> either(int chance, Arbitrary<String> one, Arbitrary<String> other) {
        return Arbitraries.frequencyOf(Tuple.of(chance, one), Tuple.of(100 - chance, other));
    }

    private static Arbitrary<String> variants(JsonNode row) {
        return Arbitraries.of(row.valueStream().map(JsonNode::toString).toList());
    }

    private static String file(List<List<String>> chosen, int index) {
        return with(chosen.stream()
                .map(row -> row.get(index))
                .filter(yaml -> !yaml.isEmpty())
                .toArray(String[]::new));
    }

    private static String quoted(String text) {
        return JsonMapper.shared().writeValueAsString(text);
    }
}
