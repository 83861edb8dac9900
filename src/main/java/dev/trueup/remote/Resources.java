package dev.trueup.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the scripts and unit files that ship with trueup. */
public final class Resources {
    private static final Map<String, String> LOADED = new ConcurrentHashMap<>();

    private Resources() {}

    public static String text(Class<?> owner, String name) {
        return LOADED.computeIfAbsent(owner.getPackageName() + "/" + name, _ -> load(owner, name));
    }

    private static String load(Class<?> owner, String name) {
        try (InputStream stream = owner.getResourceAsStream(name)) {
            return new String(Objects.requireNonNull(stream, name).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
