package dev.trueup.input;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.SpecRules;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads trueup's own format. Bad input gives problems, never an exception. */
public final class ClusterFile {
    private ClusterFile() {}

    public static Reading read(Path file, Map<String, String> environment) {
        var surroundings = new Surroundings(file.toAbsolutePath().resolveSibling(""), environment);
        return read(() -> TextFile.read(file), file.toString(), surroundings);
    }

    /** Reads text as if it were a file of the given name. */
    public static Reading parse(String text, String fileName, Surroundings surroundings) {
        return read(() -> text, fileName, surroundings);
    }

    private static Reading read(Supplier<String> text, String fileName, Surroundings surroundings) {
        var problems = new Problems(fileName);
        try {
            Node document = YamlDocument.parse(text.get());
            if (!(document instanceof Node.Mapping fields)) {
                throw new BadInput(document.position(), "expected the fields name, kubernetes and hosts");
            }
            var binder = new Binder(problems, new SimpleValues(surroundings, problems));
            ClusterSpec spec = SpecAssembler.assemble(binder.bind(ClusterSchema.ROOT, fields, ""));
            SpecRules.check(spec).forEach(problems::add);
            return problems.conclude(Optional.of(spec));
        } catch (BadInput bad) {
            problems.error(bad.position(), "", String.valueOf(bad.getMessage()));
            return problems.conclude(Optional.empty());
        }
    }
}
