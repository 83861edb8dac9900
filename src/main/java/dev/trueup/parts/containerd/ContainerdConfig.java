package dev.trueup.parts.containerd;

import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.Secret;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Renders containerd's config.toml. */
final class ContainerdConfig {
    static final String FILE = "/etc/containerd/config.toml";

    private static final String CRI_V2 = "io.containerd.grpc.v1.cri";
    private static final String RUNTIME_V3 = "io.containerd.cri.v1.runtime";
    private static final String IMAGES_V3 = "io.containerd.cri.v1.images";
    private static final TomlMapper TOML = new TomlMapper();

    private ContainerdConfig() {}

    /**
     * The configuration version: the one that the user's settings are written in, since containerd ignores sections of
     * any other, and otherwise the installed containerd's own. containerd 2 migrates every older version as it starts.
     */
    static int version(ContainerdSpec spec, int containerdMajor) {
        ObjectNode own = Yaml.tree(spec.config());
        JsonNode plugins = own.path("plugins");
        if (own.path("version").isInt() || own.path("version").isLong()) {
            return own.path("version").asInt();
        }
        if (plugins.has(RUNTIME_V3) || plugins.has(IMAGES_V3)) {
            return 3;
        }
        return plugins.has(CRI_V2) || containerdMajor < 2 ? 2 : 3;
    }

    static ObjectNode wanted(ClusterSpec spec, int version, String cniFolder) {
        ObjectNode config = Yaml.object().put("version", version);
        ObjectNode plugins = config.putObject("plugins");
        ObjectNode runtime = plugins.withObjectProperty(version == 2 ? CRI_V2 : RUNTIME_V3);
        ObjectNode images = plugins.withObjectProperty(version == 2 ? CRI_V2 : IMAGES_V3);
        if (version == 2) {
            images.put("sandbox_image", Images.pause(spec));
        } else {
            images.putObject("pinned_images").put("sandbox", Images.pause(spec));
        }
        images.putObject("registry").put("config_path", RegistryFiles.FOLDER);
        // hosts.toml has no logins, and a fixed header there would override the pods' own.
        Registries.of(spec)
                .logins()
                .forEach((host, entry) -> images.withObject("/registry/configs")
                        .putObject(host)
                        .putObject("auth")
                        .put("username", entry.username().orElseThrow())
                        .put("password", entry.password().map(Secret::reveal).orElse("")));
        ObjectNode runc = runtime.withObject("/containerd/runtimes/runc").put("runtime_type", "io.containerd.runc.v2");
        runc.putObject("options").put("SystemdCgroup", true);
        // containerd 2 looks in the standard folder by itself, and has renamed this setting.
        if (version == 2 || !cniFolder.equals(Cni.STANDARD_FOLDER)) {
            runtime.putObject("cni").put("bin_dir", cniFolder);
        }
        return ConfigTrees.merge(config, Yaml.tree(spec.containerd().config()));
    }

    /** The pause image that a configuration of any version names. */
    static Optional<String> sandbox(JsonNode config) {
        JsonNode plugins = config.path("plugins");
        return plugins.path(IMAGES_V3)
                .at("/pinned_images/sandbox")
                .stringValueOpt()
                .or(() -> plugins.path(CRI_V2).path("sandbox_image").stringValueOpt());
    }

    /** The settings that say where containers are kept, with containerd's defaults. */
    static Map<String, String> storage(JsonNode config) {
        JsonNode plugins = config.path("plugins");
        String snapshotter = plugins.path(IMAGES_V3)
                .path("snapshotter")
                .asString(plugins.path(CRI_V2).at("/containerd/snapshotter").asString("overlayfs"));
        return new TreeMap<>(Map.of(
                "root", config.path("root").asString("/var/lib/containerd"),
                "state", config.path("state").asString("/run/containerd"),
                "snapshotter", snapshotter));
    }

    static String write(JsonNode config) {
        return TOML.writeValueAsString(config);
    }

    /** A missing node if the text is not TOML. */
    static JsonNode read(String text) {
        try {
            return TOML.readTree(text);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    /** One setting per line, in order, so that a diff shows only real differences. */
    static String normalise(String text) {
        JsonNode config = read(text);
        return config.isObject() ? write(config).lines().sorted().collect(Collectors.joining("\n")) : text;
    }
}
