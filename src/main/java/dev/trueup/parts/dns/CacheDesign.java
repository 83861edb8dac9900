package dev.trueup.parts.dns;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import dev.trueup.parts.AddonDesign;
import dev.trueup.remote.Resources;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Names;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The node-local cache: kubeadm's CoreDNS image in each host's network. It forwards everything to the DNS Service, so
 * the cluster has one Corefile that decides on answers.
 *
 * @param addresses where it listens; not empty
 */
record CacheDesign(ClusterSpec spec, List<String> addresses) implements AddonDesign {
    private static final int HEALTH_PORT = 9254;

    /** The addresses that the live objects name. */
    static List<String> addressesOf(ApiFacts api) {
        return api.object(Addon.DNS_CACHE.config()).stream()
                .map(config -> config.at("/metadata/annotations").path(OWNED).asString(""))
                .flatMap(Pattern.compile(",")::splitAsStream)
                .filter(Names::isAddress)
                .toList();
    }

    @Override
    public Addon addon() {
        return Addon.DNS_CACHE;
    }

    @Override
    public List<ObjectNode> objects(Map<ObjectRef, ObjectNode> rendered, ApiFacts live) {
        List<JsonNode> templates = Yaml.readAll(Resources.text(CacheDesign.class, "cache.yaml"));
        ObjectNode config = (ObjectNode) templates.getFirst();
        config.withObject("/metadata/annotations").put(OWNED, String.join(",", addresses));
        config.putObject("data")
                .put(
                        "Corefile",
                        Resources.text(CacheDesign.class, "cache.Corefile")
                                .replace("${addresses}", String.join(" ", addresses))
                                .replace("${health}", Names.inUrl(addresses.getFirst()) + ":" + HEALTH_PORT)
                                .replace("${cluster}", spec.network().dnsAddress()));
        ObjectNode daemonSet = (ObjectNode) templates.getLast();
        ObjectNode container = daemonSet.withObject("/spec/template/spec/containers/0");
        container.put("image", Images.of(rendered.getOrDefault(Addon.COREDNS.workload(), Yaml.object())));
        container.set("readinessProbe", probe().put("periodSeconds", 2));
        container.set("livenessProbe", probe().put("initialDelaySeconds", 30));
        return List.of(config, daemonSet);
    }

    private ObjectNode probe() {
        ObjectNode probe = Yaml.object().put("timeoutSeconds", 5);
        probe.putObject("httpGet")
                .put("host", addresses.getFirst())
                .put("port", HEALTH_PORT)
                .put("path", "/health");
        return probe;
    }
}
