package dev.trueup.input;

import dev.trueup.spec.PrivateKeys;
import dev.trueup.spec.Secret;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a secret field: text, {file: PATH} or {env: NAME}. No message may repeat what could be the secret. */
final class Secrets {
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w{0,127}");
    private static final int MAX_KEY_KIBIBYTES = 64;
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN ((?:RSA |EC )?PRIVATE KEY)-----([A-Za-z0-9+/=\\s]*+)-----END \\1-----");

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

    /** Only the key's own block is kept, so a file that has the certificate too will do. */
    static Secret privateKey(Node node, Surroundings surroundings) {
        String text = node instanceof Node.Scalar scalar ? scalar.text() : lookUp(node, surroundings);
        if (text.length() > MAX_KEY_KIBIBYTES << 10) {
            throw new BadInput(node.position(), "is larger than the limit of " + MAX_KEY_KIBIBYTES + " KiB");
        }
        if (text.contains("ENCRYPTED PRIVATE KEY") || text.contains(",ENCRYPTED")) {
            throw new BadInput(node.position(), "is encrypted; kubeadm needs it without a passphrase");
        }
        List<MatchResult> blocks = KEY.matcher(text).results().toList();
        if (blocks.size() != 1) {
            throw new BadInput(node.position(), "must be one PEM private key, as text, {file: PATH} or {env: NAME}");
        }
        String body = blocks.getFirst().group(2).replaceAll("\\s", "").replaceAll(".{1,64}", "$0\n");
        Secret key = new Secret("-----BEGIN %s-----\n%s-----END %1$s-----\n"
                .formatted(blocks.getFirst().group(1), body));
        if (PrivateKeys.parse(key).isEmpty()) {
            throw new BadInput(node.position(), "is damaged, or is neither an RSA nor an ECDSA key");
        }
        return key;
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
