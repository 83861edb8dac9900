package dev.trueup.parts.containerd;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Asks containerd which of the user's settings it knows, since it would start and ignore the others.
 *
 * @param settings containerd.config, with its version
 * @param installed the program is already the one that will run
 */
record KnownKeys(String host, String program, JsonNode settings, boolean installed) implements Step {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    @Override
    public void check(Fleet fleet) {
        if (installed) {
            ask(fleet.shell(host));
        }
    }

    @Override
    public void run(StepContext context) {
        ask(context.shell(host));
    }

    private void ask(Shell shell) {
        Script script = Script.of(KnownKeys.class, "dump-config")
                .with("program", program)
                .with("settings", new Secret(ContainerdConfig.write(settings)))
                .withSecretOutput();
        Result result = shell.read(script, DEADLINE);
        List<String> unknown = unknown(settings, ContainerdConfig.read(result.stdout()), result.stderr());
        if (!unknown.isEmpty()) {
            throw new Failure("containerd does not know " + String.join(", ", unknown)
                    + " of containerd.config; check the spelling and the section");
        }
    }

    /** containerd 2 moves the keys of an older version to other sections, and warns of those that fit nowhere. */
    static List<String> unknown(JsonNode settings, JsonNode dump, String warnings) {
        if (!dump.has("version")) {
            return List.of();
        }
        boolean migrated =
                dump.path("version").asInt() != settings.path("version").asInt();
        Set<String> known =
                keys(dump, "", true).map(key -> key.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
        return keys(settings, "", false)
                .filter(key -> {
                    String name = key.substring(key.lastIndexOf('.') + 1);
                    return migrated
                            ? known.stream().noneMatch(other -> other.endsWith("." + name.toLowerCase(Locale.ROOT)))
                                    && Pattern.compile("[=\" ]" + Pattern.quote(name) + "[\" ]")
                                            .matcher(warnings)
                                            .find()
                            : !known.contains(key.toLowerCase(Locale.ROOT));
                })
                .map(key -> key.substring(1))
                .toList();
    }

    /** A dump may leave out what is empty. */
    private static Stream<String> keys(JsonNode tree, String path, boolean withEmpty) {
        if (tree.isObject()) {
            return tree.propertyStream()
                    .flatMap(field -> keys(field.getValue(), path + "." + field.getKey(), withEmpty));
        }
        boolean empty =
                tree.isArray() ? tree.isEmpty() : Set.of("", "0", "false").contains(tree.asString(""));
        return withEmpty || !empty ? Stream.of(path) : Stream.empty();
    }
}
