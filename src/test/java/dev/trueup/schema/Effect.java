package dev.trueup.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.workflow.model.ClusterFiles;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A field that is set, changed and removed without a lab.
 *
 * @param reader makes a function that takes the three files in turn, and describes what trueup does with each
 * @param signs what those descriptions must hold; each also shows that the others are gone
 */
record Effect(Supplier<UnaryOperator<String>> reader, String set, String change, List<String> signs) {
    /** The YAML and the sign have a %s, which stands for each of the values in turn. */
    static Effect of(
            Supplier<UnaryOperator<String>> reader,
            String yaml,
            String sign,
            Object first,
            Object second,
            String removed) {
        return new Effect(
                reader,
                yaml.formatted(first),
                yaml.formatted(second),
                List.of(sign.formatted(first), sign.formatted(second), removed));
    }

    Set<String> fields() {
        return Fields.setAndChanged(set, change);
    }

    void verify() {
        UnaryOperator<String> describe = reader.get();
        List<String> files = List.of(ClusterFiles.with(set), ClusterFiles.with(change), ClusterFiles.with());
        for (int stage = 0; stage < files.size(); stage++) {
            String sign = signs.get(stage);
            String seen = describe.apply(files.get(stage));
            assertThat(seen).contains(sign);
            signs.subList(0, 2).stream()
                    .filter(other -> !other.equals(sign))
                    .forEach(other -> assertThat(seen).doesNotContain(other));
        }
    }

    @Override
    public String toString() {
        return set;
    }
}
