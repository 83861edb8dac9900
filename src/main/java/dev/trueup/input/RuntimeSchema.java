package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.BOOLEAN;
import static dev.trueup.input.Type.Simple.CERTIFICATES;
import static dev.trueup.input.Type.Simple.SECRET;
import static dev.trueup.input.Type.Simple.TEXT;
import static dev.trueup.input.Type.Simple.TOML;
import static dev.trueup.input.Type.Simple.VERSION;
import static dev.trueup.input.Type.Simple.WORDS;

import dev.trueup.input.Type.Choice;
import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.MapOf;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.OsSpec;
import dev.trueup.spec.ProxySpec;
import dev.trueup.spec.Secret;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The fields of the hosts' system, proxy and container runtime, and the records that they become. */
final class RuntimeSchema {
    static final Group OS = Group.of(
            defaulted(
                    "selinux", Choice.of(OsSpec.Selinux.class), "permissive", "What to do where SELinux is enforcing."),
            optional("caBundle", CERTIFICATES, "CAs for the hosts to trust, beside their own."));

    static final Group PROXY = Group.of(
            optional("http", SECRET, "The proxy for http URLs: `http://[USER:PASSWORD@]HOST[:PORT]`."),
            optional("https", SECRET, "The proxy for https URLs."),
            optional("noProxy", WORDS, "Names, addresses and ranges to reach directly, beside the cluster's own."));

    private static final Group REGISTRY = Group.of(
            defaulted("insecure", BOOLEAN, "false", "Accept plain HTTP, or HTTPS with any certificate."),
            optional("mirrors", WORDS, "URLs to try first, in order."),
            optional("username", TEXT, "The login name."),
            optional("password", SECRET, "Its password."),
            optional("ca", CERTIFICATES, "Who signed the registry's certificate."));

    static final Group CONTAINERD = Group.of(
            defaulted(
                    "install",
                    Choice.of(ContainerdSpec.Install.class),
                    "upstream",
                    "`system` keeps the host's containerd, runc and CNI plugins."),
            optional("version", VERSION, keptOr("containerd", ContainerdSpec.DEFAULT_VERSION)),
            optional("runcVersion", VERSION, keptOr("runc", ContainerdSpec.DEFAULT_RUNC_VERSION)),
            optional(
                    "cniPluginsVersion",
                    VERSION,
                    keptOr("the CNI plugins", ContainerdSpec.DEFAULT_CNI_PLUGINS_VERSION)),
            optional(
                    "registries",
                    new MapOf("HOST[:PORT]", REGISTRY),
                    "Settings for each [registry](registries.md), or for `_default`."),
            optional("config", TOML, "Merged into containerd's configuration."));

    private RuntimeSchema() {}

    static OsSpec os(Values os) {
        return new OsSpec(os.get("selinux", OsSpec.Selinux.class), os.find("caBundle", String.class));
    }

    static ProxySpec proxy(Values proxy) {
        return new ProxySpec(
                proxy.find("http", Secret.class).map(RuntimeSchema::withScheme),
                proxy.find("https", Secret.class).map(RuntimeSchema::withScheme),
                proxy.list("noProxy", String.class));
    }

    static ContainerdSpec containerd(Values containerd) {
        Map<String, ContainerdSpec.Registry> registries = new LinkedHashMap<>();
        containerd
                .map("registries", Values.class)
                .forEach((host, registry) -> registries.put(host, registry(registry)));
        return new ContainerdSpec(
                containerd.get("install", ContainerdSpec.Install.class),
                containerd.find("version", String.class),
                containerd.find("runcVersion", String.class),
                containerd.find("cniPluginsVersion", String.class),
                registries,
                containerd.map("config", Object.class));
    }

    private static ContainerdSpec.Registry registry(Values registry) {
        return new ContainerdSpec.Registry(
                registry.get("insecure", Boolean.class),
                registry.list("mirrors", String.class),
                registry.find("username", String.class),
                registry.find("password", Secret.class),
                registry.find("ca", String.class));
    }

    /** Go and curl take host:port for http, but apt does not. */
    private static Secret withScheme(Secret url) {
        String text = url.reveal().strip();
        int end = text.indexOf("://");
        return new Secret(
                end < 0 ? "http://" + text : text.substring(0, end).toLowerCase(Locale.ROOT) + text.substring(end));
    }

    private static String keptOr(String program, String version) {
        return "The release of %s. Unset, a host keeps what it has and a new one gets %s.".formatted(program, version);
    }
}
