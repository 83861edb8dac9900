package dev.trueup.input;

import dev.trueup.spec.Secret;
import java.util.regex.Pattern;

/** Reads a secret field: text, {file: PATH} or {env: NAME}. No message may repeat what could be the secret. */
final class Secrets {
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w{0,127}");

    private Secrets() {}

    static Secret read(Node node, Surroundings surroundings) {
        String value = node instanceof Node.Scalar scalar ? scalar.text() : lookUp(node, surroundings);
        // Editors, echo and YAML blocks all add a final line break.
        String line = value.replaceFirst("\\r?\\n\\z", "");
        if (line.isEmpty()) {
            throw new BadInput(node.position(), "is empty");
        }
        if (line.chars().anyMatch(c -> c == '\n' || c == '\r' || c == 0)) {
            throw new BadInput(node.position(), "must be one line of text");
        }
        return new Secret(line);
    }

    private static String lookUp(Node node, Surroundings surroundings) {
        if (node instanceof Node.Mapping mapping && mapping.entries().size() == 1) {
            Node.Entry source = mapping.entries().getFirst();
            if (source.key().equalsIgnoreCase("file")) {
                return TextFile.read(
                        surroundings.namedFile(node).orElseThrow(),
                        source.value().position());
            }
            if (source.key().equalsIgnoreCase("env")) {
                return fromEnvironment(source.value(), surroundings);
            }
        }
        throw new BadInput(node.position(), "must be text, {file: PATH} or {env: NAME}; quote text with brackets");
    }

    private static String fromEnvironment(Node variable, Surroundings surroundings) {
        String name = Scalars.text(variable);
        if (!VARIABLE.matcher(name).matches()) {
            throw new BadInput(variable.position(), "env takes the name of a variable, without $");
        }
        String value = surroundings.environment().get(name);
        if (value == null) {
            throw new BadInput(variable.position(), "the environment variable " + name + " is not set");
        }
        return value;
    }
}
