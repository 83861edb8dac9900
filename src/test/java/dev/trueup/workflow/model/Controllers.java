package dev.trueup.workflow.model;

import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Addon;
import dev.trueup.parts.StaticPod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What Kubernetes does by itself while its API is up. Here it takes no time. */
final class Controllers {
    static final List<Addon> ADDONS = List.of(Addon.KUBE_PROXY, Addon.COREDNS, Addon.DNS_CACHE);

    private static final ObjectRef BIRTH = ObjectRef.clusterWide("Namespace", "kube-system");

    private Controllers() {}

    static void react(World world) {
        if (!world.api.objects.containsKey(BIRTH)) {
            world.api.put(Api.empty(BIRTH), world.now());
        }
        world.machines.forEach(host -> register(world, host));
        ADDONS.forEach(addon -> keepPods(world, addon));
        world.machines.forEach(host -> writeRules(world, host));
    }

    private static void register(World world, Machine host) {
        Optional<ObjectRef> ref = host.nodeName().map(name -> ObjectRef.clusterWide("Node", name));
        if (ref.isEmpty() || !host.has(Layout.KUBELET_CONF)) {
            return;
        }
        if (!world.api.objects.containsKey(ref.get())) {
            ObjectNode node = Api.empty(ref.get());
            node.withObject("/status/nodeInfo").put("machineID", host.address);
            node.withArray("/status/addresses")
                    .addObject()
                    .put("type", "InternalIP")
                    .put("address", host.address);
            node.withArray("/status/conditions")
                    .addObject()
                    .put("type", "Ready")
                    .put("status", "True");
            world.api.put(node, world.now());
        }
        Running kubelet = host.units.get("kubelet");
        String version = "v" + kubelet.loaded().get(kubelet.arguments().getFirst());
        if (!world.api
                .objects
                .get(ref.get())
                .at("/status/nodeInfo/kubeletVersion")
                .asString("")
                .equals(version)) {
            ObjectNode node = world.api.get(ref.get());
            node.withObject("/status/nodeInfo").put("kubeletVersion", version);
            world.api.put(node, world.now());
        }
        Running manager = world.controlPlane().staticPods.get(StaticPod.CONTROLLER_MANAGER.name());
        if (manager != null && !world.api.objects.get(ref.get()).path("spec").has("podCIDRs")) {
            ObjectNode node = world.api.get(ref.get());
            String range = manager.flag("cluster-cidr").orElseThrow();
            node.withArray("/spec/podCIDRs").add(range.replace("0.0/16", world.machines.indexOf(host) + ".0/24"));
            world.api.put(node, world.now());
        }
    }

    private static void keepPods(World world, Addon addon) {
        Api api = world.api;
        ObjectNode workload = api.objects.get(addon.workload());
        if (workload == null) {
            api.pods.removeAll(api.podsOf(addon));
            return;
        }
        JsonNode template = workload.at("/spec/template");
        if (!workload.at("/spec/updateStrategy/type").asString("").equals("OnDelete")) {
            api.pods.removeIf(
                    pod -> pod.addon().equals(addon) && !pod.template().equals(template));
        }
        List<String> nodes =
                api.nodes().stream().map(node -> ObjectRef.of(node).name()).toList();
        if (nodes.isEmpty() || !api.objects.containsKey(addon.config())) {
            return;
        }
        List<String> lacking = new ArrayList<>(
                workload.path("spec").has("replicas")
                        ? Collections.nCopies(workload.at("/spec/replicas").asInt(), nodes.getFirst())
                        : nodes);
        api.pods.removeIf(pod -> pod.addon().equals(addon) && !lacking.remove(pod.node()));
        for (String node : lacking) {
            Instant now = world.tick();
            JsonNode config = api.objects.get(addon.config()).path("data");
            api.pods.add(new Api.Pod(addon.name() + "-" + now.getEpochSecond(), addon, node, now, template, config));
        }
    }

    static Optional<Api.Pod> proxyOn(World world, Machine host) {
        return host.nodeName()
                .flatMap(node -> world.api.podsOf(Addon.KUBE_PROXY).stream()
                        .filter(pod -> pod.node().equals(node))
                        .findFirst());
    }

    /** kube-proxy clears up after another mode only across the line between nftables and the other two. */
    private static void writeRules(World world, Machine host) {
        proxyOn(world, host).ifPresent(pod -> {
            String mode = Texts.parse(pod.config().path("config.conf").asString())
                    .path("mode")
                    .asString();
            host.proxyRules.removeIf(other -> other.equals("nftables") || mode.equals("nftables"));
            host.proxyRules.add(mode);
        });
    }
}
