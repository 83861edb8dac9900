package dev.trueup.workflow.model;

import dev.trueup.remote.Script;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One script at work on one host. */
record Run(World world, Machine host, Script script) {
    String get(String variable) {
        return Objects.requireNonNull(script.variables().get(variable), () -> script.name() + " lacks $" + variable);
    }

    List<String> lines(String variable) {
        return get(variable).lines().filter(line -> !line.isEmpty()).toList();
    }

    List<String> words(String variable) {
        return Stream.of(get(variable).split("\\s", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    boolean is(String variable) {
        return get(variable).equals("true");
    }

    void write(String kind, String path, String text) {
        host.files.put(path, new Machine.File(text, world.tick()));
        step(kind, path);
    }

    void remove(String path) {
        if (host.files.remove(path) != null) {
            step("removed a file", path);
        }
    }

    void step(String kind, String what) {
        world.step(kind, what + " on " + host.address + " in " + script.name());
    }

    Api api() {
        require(world.isApiUp(), "the API is down");
        return world.api;
    }

    /** Every setting of the model's files works, so a script that would fail on a real host is a fault. */
    void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalStateException(script.name() + " fails on " + host.address + ": " + complaint);
        }
    }
}
