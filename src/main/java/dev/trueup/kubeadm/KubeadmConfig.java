package dev.trueup.kubeadm;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.NetworkSpec;
import dev.trueup.spec.Taint;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Renders the files that kubeadm's --config takes. */
public final class KubeadmConfig {
    /** Marks the bootstrap tokens that trueup made, and may therefore delete. */
    public static final String TOKEN_DESCRIPTION = "trueup join token";

    public static final String TOKEN_TTL = "15m0s";

    /** Where the join script puts the kubeconfig from which kubeadm learns the cluster. */
    public static final String DISCOVERY_FILE = "/run/trueup/discovery.conf";

    /** Where it puts the patch that turns the stored configuration of all kubelets into this one's. */
    public static final String JOIN_PATCHES = "/run/trueup/join-patches";

    private static final String API_VERSION = "kubeadm.k8s.io/v1beta4";

    private KubeadmConfig() {}

    /** For the phases of kubeadm init on a control-plane host. */
    public static String init(ClusterSpec spec, Circumstances circumstances) {
        return withoutKubelet(spec, circumstances) + Yaml.write(KubeletSettings.shared(spec));
    }

    /** The same up to its last document, the kubelet's. */
    public static String withoutKubelet(ClusterSpec spec, Circumstances circumstances) {
        return documents(spec, circumstances, cluster(spec, circumstances));
    }

    /** For the phases that make a member's manifest and certificates, which do nothing unless etcd is local. */
    public static String forEtcd(ClusterSpec spec, Circumstances circumstances, Map<String, String> flags) {
        ObjectNode cluster = cluster(spec, circumstances);
        if (spec.etcd().external().isEmpty()) {
            cluster.putObject("etcd").set("local", Components.localEtcd(spec.etcd(), flags));
        }
        return documents(spec, circumstances, cluster) + Yaml.write(KubeletSettings.shared(spec));
    }

    private static String documents(ClusterSpec spec, Circumstances circumstances, ObjectNode cluster) {
        NodeIdentity node = circumstances.node();
        ObjectNode init = document("InitConfiguration");
        init.putObject("localAPIEndpoint")
                .put("advertiseAddress", node.address())
                .put("bindPort", Layout.API_PORT);
        init.set("nodeRegistration", registration(spec, node));
        if (!Patches.lines(spec).isEmpty()) {
            init.putObject("patches").put("directory", Patches.FOLDER);
        }
        init.putArray("bootstrapTokens")
                .addObject()
                .put("description", TOKEN_DESCRIPTION)
                .put("ttl", TOKEN_TTL);
        return Stream.of(init, cluster, proxy(spec)).map(Yaml::write).collect(Collectors.joining("---\n", "", "---\n"));
    }

    /** For kubeadm join on a worker. */
    public static String join(ClusterSpec spec, NodeIdentity node) {
        ObjectNode join = document("JoinConfiguration");
        join.withObject("/discovery/file").put("kubeConfigPath", DISCOVERY_FILE);
        ObjectNode registration = registration(spec, node);
        if (!spec.nodeOf(node.host()).taints().isEmpty()) {
            Taint unmarked = KubeletSettings.UNMARKED_TAINT;
            registration
                    .putArray("taints")
                    .addObject()
                    .put("key", unmarked.key())
                    .put("effect", unmarked.effect());
        }
        join.set("nodeRegistration", registration);
        join.putObject("patches").put("directory", JOIN_PATCHES);
        join.putObject("timeouts")
                .put("discovery", "1m0s")
                .put("kubeletHealthCheck", "1m0s")
                .put("tlsBootstrap", "2m0s");
        return Yaml.write(join);
    }

    /** The ClusterConfiguration, which is also what the kubeadm-config ConfigMap must say. */
    public static ObjectNode cluster(ClusterSpec spec, Circumstances circumstances) {
        ObjectNode cluster = document("ClusterConfiguration")
                .put("kubernetesVersion", spec.kubernetes().tag())
                .put("controlPlaneEndpoint", circumstances.endpoint())
                .put("imageRepository", spec.artifacts().imageRepository());
        cluster.putObject("networking")
                .put("dnsDomain", spec.network().domain())
                .put("podSubnet", NetworkSpec.joined(spec.network().podRanges()))
                .put("serviceSubnet", NetworkSpec.joined(spec.network().serviceRanges()));
        spec.certificates().validity().ifPresent(time -> cluster.put("certificateValidityPeriod", inGo(time)));
        cluster.set("etcd", Components.etcd(spec, circumstances));
        cluster.set("apiServer", Components.apiServer(spec, circumstances));
        cluster.set("controllerManager", Components.controllerManager(spec.controllerManager(), circumstances));
        cluster.set("scheduler", Components.scheduler(spec.scheduler(), circumstances));
        if (!spec.kubeProxy().enabled()) {
            cluster.putObject("proxy").put("disabled", true);
        }
        if (spec.dns().disabled()) {
            cluster.putObject("dns").put("disabled", true);
        }
        return cluster;
    }

    /** As Go spells a duration, which is how kubeadm stores it. */
    private static String inGo(Duration time) {
        return (time.toHours() + "h" + time.toMinutesPart() + "m" + time.toSecondsPart() + "s")
                .replaceFirst("^0h(0m)?", "");
    }

    private static ObjectNode proxy(ClusterSpec spec) {
        ObjectNode proxy = Yaml.tree(spec.kubeProxy().config())
                .put("apiVersion", "kubeproxy.config.k8s.io/v1alpha1")
                .put("kind", "KubeProxyConfiguration");
        if (spec.kubeProxy().enabled()) {
            proxy.put("mode", spec.kubeProxy().mode().name().toLowerCase(Locale.ROOT));
        }
        return proxy;
    }

    private static ObjectNode registration(ClusterSpec spec, NodeIdentity node) {
        ObjectNode registration = Yaml.object()
                .put("name", node.name())
                .put("criSocket", Layout.CRI_SOCKET)
                .put("imagePullSerial", false);
        registration.set("kubeletExtraArgs", arguments(KubeletSettings.ownFlags(spec, node)));
        return registration;
    }

    /** The value of --ignore-preflight-errors; a flag, because the file's field does not take "all". */
    public static String ignoredChecks(ClusterSpec spec, String... more) {
        if (spec.kubeadm().ignores("all")) {
            return "all";
        }
        return Stream.concat(spec.kubeadm().ignorePreflightErrors().stream(), Stream.of(more))
                .collect(Collectors.joining(","));
    }

    private static ArrayNode arguments(Map<String, String> flags) {
        ArrayNode list = Yaml.object().arrayNode();
        flags.forEach((name, value) -> list.addObject().put("name", name).put("value", value));
        return list;
    }

    private static ObjectNode document(String kind) {
        return Yaml.object().put("apiVersion", API_VERSION).put("kind", kind);
    }
}
