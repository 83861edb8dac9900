package dev.trueup.kubeadm;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.KubeletSpec;
import dev.trueup.spec.Taint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The kubelet's configuration and flags, the same as kubeadm would write, so that either may write them. */
public final class KubeletSettings {
    /** Keeps pods off a joining node until it has the taints that the file gives it. */
    public static final Taint UNMARKED_TAINT = new Taint("trueup.internal/unmarked", "", "NoSchedule");

    private static final int HEALTH_PORT = 10248;

    private KubeletSettings() {}

    /** The configuration that all nodes share: kubeadm's defaults under the user's settings. */
    public static ObjectNode shared(ClusterSpec spec) {
        return config(spec, spec.kubelet());
    }

    private static ObjectNode config(ClusterSpec spec, KubeletSpec kubelet) {
        ObjectNode config = Yaml.object()
                .put("apiVersion", "kubelet.config.k8s.io/v1beta1")
                .put("kind", "KubeletConfiguration")
                .put("cgroupDriver", "systemd")
                .put("clusterDomain", spec.network().domain())
                .put("healthzBindAddress", "127.0.0.1")
                .put("healthzPort", HEALTH_PORT)
                .put("rotateCertificates", true)
                .put("staticPodPath", Layout.MANIFESTS);
        config.putArray("clusterDNS").add(spec.dns().addressForPods(spec.network()));
        config.withObject("/authentication/anonymous").put("enabled", false);
        config.withObject("/authentication/webhook").put("enabled", true);
        config.withObject("/authentication/x509").put("clientCAFile", Layout.CA);
        config.withObject("/authorization").put("mode", "Webhook");
        if (spec.certificates().kubeletServing()) {
            config.put("serverTLSBootstrap", true);
        }
        return ConfigTrees.merge(config, Yaml.tree(kubelet.config()));
    }

    /** One node's configuration. Behind systemd-resolved's loopback stub, CoreDNS would forward to itself. */
    public static ObjectNode forNode(ClusterSpec spec, HostSpec host, boolean systemdResolved) {
        ObjectNode config = config(spec, spec.kubeletOf(host));
        if (systemdResolved && !config.has("resolvConf")) {
            config.put("resolvConf", "/run/systemd/resolve/resolv.conf");
        }
        return config;
    }

    /** Turns a configuration into that of a kubelet without an API, which therefore serves nobody. */
    public static ObjectNode standalone(ObjectNode config) {
        config.put("enableServer", false).put("rotateCertificates", false).remove("serverTLSBootstrap");
        config.withObject("/authentication").remove("x509");
        config.withObject("/authentication/webhook").put("enabled", false);
        config.withObject("/authorization").put("mode", "AlwaysAllow");
        return config;
    }

    /** The settings that a configuration really makes, without kubeadm's filler. */
    public static JsonNode essence(JsonNode config) {
        if (!(config.deepCopy() instanceof ObjectNode copy)) {
            return config;
        }
        if (Set.of("", Layout.CRI_SOCKET)
                .contains(copy.path("containerRuntimeEndpoint").asString(""))) {
            copy.remove("containerRuntimeEndpoint");
        }
        dropZeroes(copy.path("logging"));
        ObjectNode essence = (ObjectNode) ConfigTrees.withoutPlaceholders(copy);
        // An empty map turns eviction off, and none leaves the defaults.
        if (copy.path("evictionHard").isObject()) {
            essence.set("evictionHard", copy.path("evictionHard"));
        }
        return essence;
    }

    private static void dropZeroes(JsonNode tree) {
        if (tree instanceof ObjectNode object) {
            object.removeIf(value -> value.isValueNode() && value.asString().equals("0"));
            object.forEach(KubeletSettings::dropZeroes);
        }
    }

    /** The configurations that groups and hosts have instead of the shared one, each once, as a line of JSON. */
    public static List<String> variants(ClusterSpec spec) {
        return spec.hosts().stream()
                .map(spec::kubeletOf)
                .filter(kubelet -> !kubelet.config().equals(spec.kubelet().config()))
                .map(kubelet -> config(spec, kubelet).toString())
                .distinct()
                .toList();
    }

    /** The flags that trueup asks for. */
    public static Map<String, String> ownFlags(ClusterSpec spec, NodeIdentity node) {
        String addresses =
                node.address() + node.host().secondAddress().map(","::concat).orElse("");
        Map<String, String> flags = new TreeMap<>(Map.of("hostname-override", node.name(), "node-ip", addresses));
        if (node.readOnlyUsr()) {
            flags.put("volume-plugin-dir", Layout.WRITABLE_PLUGIN_DIR);
        }
        flags.putAll(spec.kubeletOf(node.host()).args());
        return flags;
    }

    /** The text of kubeadm-flags.env. */
    public static String flagsFile(ClusterSpec spec, NodeIdentity node) {
        Map<String, String> flags = ownFlags(spec, node);
        if (!spec.release().hasInstanceConfig()) {
            flags.put("container-runtime-endpoint", Layout.CRI_SOCKET);
        }
        if (spec.release().hasPauseImageFlag()) {
            flags.put("pod-infra-container-image", Images.pause(spec));
        }
        return flags.entrySet().stream()
                .map(flag -> "--" + flag.getKey() + "=" + flag.getValue())
                .collect(Collectors.joining(" ", "KUBELET_KUBEADM_ARGS=\"", "\"\n"));
    }

    /** Whether a kubeadm-flags.env asks for trueup's flags, and otherwise only for those that kubeadm adds. */
    public static boolean flagsMatch(String file, ClusterSpec spec, NodeIdentity node) {
        Map<String, String> found = new HashMap<>();
        Pattern.compile("--([\\w.-]+)(?:=([^\\s\"]*))?")
                .matcher(file)
                .results()
                .forEach(flag -> found.put(flag.group(1), Objects.toString(flag.group(2), "")));
        found.remove("container-runtime-endpoint", Layout.CRI_SOCKET);
        found.remove("pod-infra-container-image");
        found.remove("register-with-taints", UNMARKED_TAINT.toString());
        return file.contains("KUBELET_KUBEADM_ARGS=") && found.equals(ownFlags(spec, node));
    }

    /** The text of instance-config.yaml, which kubeadm's upgrades read. */
    public static String instanceFile() {
        return Yaml.write(Yaml.object()
                .put("apiVersion", "kubelet.config.k8s.io/v1beta1")
                .put("kind", "KubeletConfiguration")
                .put("containerRuntimeEndpoint", Layout.CRI_SOCKET));
    }
}
