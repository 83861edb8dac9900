package dev.trueup.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Keeps docs/cluster-file.md in step with the schema. */
class ClusterFileDocTest {
    private static final Path PAGE = Path.of("docs/cluster-file.md");
    private static final Pattern TABLE = Pattern.compile("(?s)(?<=updateDocs` -->\n).*(?=<!-- end of fields)");

    private final Map<Type.Group, String> described = new HashMap<>();
    private final StringBuilder table = new StringBuilder("| Field | Type | Default | Meaning |\n|---|---|---|---|\n");

    @Test
    void theTableIsTheSchema() throws IOException {
        describe(ClusterSchema.ROOT, "");
        if (Boolean.getBoolean("trueup.updateDocs")) {
            Files.writeString(
                    PAGE,
                    TABLE.matcher(Files.readString(PAGE)).replaceFirst(Matcher.quoteReplacement(table.toString())));
        }

        assertThat(TABLE.matcher(Files.readString(PAGE)).results().map(found -> found.group()))
                .containsExactly(table.toString());
    }

    @Test
    void theExamplesAreValid() throws IOException {
        Matcher examples = Pattern.compile("(?s)```yaml\n(.*?)```").matcher(Files.readString(PAGE));

        assertThat(examples.results()
                        .map(example -> Specs.parse(example.group(1)).name()))
                .containsOnly("shop");
    }

    private void describe(Type type, String path) {
        switch (type) {
            case Type.Group group
            when described.putIfAbsent(group, path) == null -> {
                for (Field field : group.fields()) {
                    describe(field, path.isEmpty() ? field.name() : path + "." + field.name());
                }
            }
            case Type.ListOf list -> describe(list.item(), path + "[]");
            case Type.MapOf map -> describe(map.value(), path + "." + map.keyLabel());
            default -> {}
        }
    }

    private void describe(Field field, String path) {
        String absent = field.required()
                ? "required"
                : field.defaultValue().map(text -> "`" + text + "`").orElse("");
        table.append("| `%s` | %s | %s | %s |\n".formatted(path, label(field.type()), absent, field.meaning()));
        describe(field.type(), path);
    }

    private String label(Type type) {
        return switch (type) {
            case Type.Simple simple -> simple.label();
            case Type.Choice choice -> "`" + String.join("`, `", choice.words().keySet()) + "`";
            case Type.Group group -> described.containsKey(group) ? "as `" + described.get(group) + "`" : "mapping";
            case Type.ListOf list -> list.item() instanceof Type.Group ? "list" : "list of " + label(list.item());
            case Type.MapOf map -> "`" + map.keyLabel() + "` to " + label(map.value());
            case Type.DocumentOf document -> "document: `" + document.kind() + "`";
            case Type.Tree tree -> "`" + tree.config().kind() + "`";
        };
    }
}
