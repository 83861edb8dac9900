package dev.trueup.workflow.model;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes a script apart into the resources that it was joined from, and does what each of them does, in their order. */
final class Interpreter {
    /** Those that only define functions, or whose work leaves no trace in the model. */
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            "addon",
            "budgets",
            "check-containerd",
            "check-kubelet",
            "cordons",
            "cri-status",
            "downloading",
            "drop-chains",
            "encryption-keys",
            "etcd",
            "keep-tasks",
            "kubeadm",
            "kubectl",
            "load-modules",
            "ownership",
            "placing",
            "prefetch",
            "preflight",
            "prepare-static-pod",
            "proxy-rules",
            "proxying",
            "pull-images",
            "pull-pause",
            "tidy-registries",
            "trust-store",
            "trusted",
            "watching");

    private static final Pattern START = Pattern.compile("(?m)^(?=# shellcheck shell=)");
    private static final Map<String, String> NAMES_BY_TEXT = resources();

    private Interpreter() {}

    static void run(Run run) {
        for (String text : START.split(run.script().body(), 0)) {
            String name = NAMES_BY_TEXT.getOrDefault(text, text);
            Consumer<Run> effect = HostScripts.ALL.getOrDefault(name, ApiScripts.ALL.get(name));
            if (effect != null) {
                effect.accept(run);
            } else {
                run.require(WITHOUT_EFFECT.contains(name), "the model does not know the script " + name);
            }
        }
    }

    private static Map<String, String> resources() {
        Map<String, String> names = new HashMap<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/resources"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".sh")).toList()) {
                names.put(Files.readString(file), file.getFileName().toString().replace(".sh", ""));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return names;
    }
}
