package dev.trueup.engine;

import java.util.Optional;

/**
 * What a change acts on.
 *
 * @param host empty for the objects of the cluster as a whole
 */
public record Target(Optional<String> host) {
    public static final Target CLUSTER = new Target(Optional.empty());

    public static Target host(String name) {
        return new Target(Optional.of(name));
    }

    @Override
    public String toString() {
        return host.orElse("cluster");
    }
}
