package dev.trueup.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The container runtime. An empty version means the default on a new host, and whatever is installed on any other.
 *
 * @param registries by host[:port]
 * @param config the user's TOML, parsed into a tree of maps, lists and scalars
 */
public record ContainerdSpec(
        Install install,
        Optional<String> version,
        Optional<String> runcVersion,
        Optional<String> cniPluginsVersion,
        Map<String, Registry> registries,
        Map<String, Object> config) {
    public static final String DEFAULT_VERSION = "2.3.4";
    public static final String DEFAULT_RUNC_VERSION = "1.4.3";
    public static final String DEFAULT_CNI_PLUGINS_VERSION = "1.9.1";

    /** The entry for registries that have no settings of their own. */
    public static final String DEFAULT_REGISTRY = "_default";

    public ContainerdSpec {
        registries = Collections.unmodifiableMap(new LinkedHashMap<>(registries));
        config = Trees.copyOf(config);
    }

    /** Where containerd, runc and the CNI plugins come from. */
    public enum Install {
        UPSTREAM,
        SYSTEM
    }

    /**
     * How to talk to one registry.
     *
     * @param insecure accept plain HTTP, or HTTPS with any certificate
     * @param ca in PEM
     */
    public record Registry(
            boolean insecure,
            List<String> mirrors,
            Optional<String> username,
            Optional<Secret> password,
            Optional<String> ca) {}
}
