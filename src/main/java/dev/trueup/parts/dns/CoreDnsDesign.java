package dev.trueup.parts.dns;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import dev.trueup.parts.AddonDesign;
import dev.trueup.parts.WriteTimes;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.KubeadmSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * CoreDNS as the file wants it. Its replicas, each of its resources and its Corefile belong to whoever tunes them,
 * until the file sets them; a setting that then leaves the file returns to kubeadm's.
 */
record CoreDnsDesign(ClusterSpec spec) implements AddonDesign {
    private static final String CONTAINERS = "/spec/template/spec/containers";

    @Override
    public Addon addon() {
        return Addon.COREDNS;
    }

    @Override
    public List<ObjectNode> objects(Map<ObjectRef, ObjectNode> rendered, ApiFacts api) {
        rendered.forEach((ref, object) -> {
            JsonNode live = api.object(ref).orElse(MissingNode.getInstance());
            if (ref.equals(addon().config())) {
                tailorConfig(object, live);
            } else if (ref.equals(addon().workload())) {
                tailorDeployment(object, live);
            }
        });
        return List.copyOf(rendered.values());
    }

    @Override
    public List<String> closedFields(JsonNode live) {
        int index = live.at(CONTAINERS).valueStream().toList().indexOf(Images.container(live));
        return index < 0 ? List.of() : List.of(CONTAINERS + "/" + index + "/resources");
    }

    /** A Corefile that the file has no say on is left to CoreDNS's own reloading. */
    @Override
    public boolean restartsFor(JsonNode configMap) {
        return !spec.dns().upstreams().isEmpty()
                || spec.dns().blocks().isPresent()
                || WriteTimes.isLastWrittenByTrueup(configMap, "data");
    }

    /** What the API server would reject, once the file's amounts stand beside those that it does not set. */
    List<String> requestsAboveLimits(JsonNode rendered, JsonNode live) {
        ObjectNode deployment = (ObjectNode) rendered.deepCopy();
        tailorDeployment(deployment, live);
        JsonNode limits = resourcesOf(deployment).path("limits");
        return resourcesOf(deployment).path("requests").properties().stream()
                .filter(request -> Quantity.of(request.getValue())
                        .flatMap(amount ->
                                Quantity.of(limits.path(request.getKey())).map(amount::compareTo))
                        .filter(sign -> sign > 0)
                        .isPresent())
                .map(request -> "CoreDNS would request %s of %s with a limit of %s; set both in dns.resources"
                        .formatted(
                                request.getValue().asString(),
                                request.getKey(),
                                limits.path(request.getKey()).asString()))
                .toList();
    }

    private void tailorConfig(ObjectNode config, JsonNode live) {
        Corefile plain = new Corefile(config.at("/data/Corefile").asString(""));
        Corefile corefile = new Corefile(live.at("/data/Corefile").asString(""));
        List<String> upstreams = spec.dns().upstreams();
        if (corefile.text().isBlank() || (!upstreams.isEmpty() && !corefile.hasRootServer())) {
            corefile = plain;
        }
        if (!upstreams.isEmpty()) {
            corefile = corefile.withUpstreams(String.join(" ", upstreams));
            own(config, Set.of("upstreams"));
        } else if (owned(live).contains("upstreams")) {
            corefile = plain.upstreams().map(corefile::withUpstreams).orElse(corefile);
        }
        ObjectNode data = config.withObject("/data");
        // Other keys may hold zone files.
        live.path("data").properties().forEach(entry -> data.set(entry.getKey(), entry.getValue()));
        data.put("Corefile", corefile.withBlocks(spec.dns().blocks()).text());
    }

    private void tailorDeployment(ObjectNode deployment, JsonNode live) {
        List<KubeadmSpec.Patch> patches = spec.kubeadm().patches().stream()
                .filter(patch -> patch.target().equals("corednsdeployment"))
                .toList();
        String patchText = patches.stream()
                .map(patch -> patch.type() + patch.patch().json())
                .collect(Collectors.joining("\n"));
        if (!patches.isEmpty()) {
            deployment
                    .withObject("/metadata/annotations")
                    .put(PATCHES, WriteTimes.digest(Yaml.object().stringNode(patchText)));
        }
        Set<String> owned = new TreeSet<>();
        Stream.of("replicas", "resources").filter(patchText::contains).forEach(owned::add);
        spec.dns().replicas().ifPresent(_ -> owned.add("replicas"));
        spec.dns()
                .resources()
                .tree()
                .forEach((kind, amounts) -> amounts.keySet().forEach(name -> owned.add(kind + "." + name)));
        own(deployment, owned);

        Set<String> ours = new HashSet<>(owned);
        ours.addAll(owned(live));
        if (!ours.contains("replicas") && live.at("/spec/replicas").asInt(0) > 0) {
            deployment.withObject("/spec").set("replicas", live.at("/spec/replicas"));
        }
        spec.dns()
                .replicas()
                .ifPresent(replicas -> deployment.withObject("/spec").put("replicas", replicas));
        if (Images.container(deployment) instanceof ObjectNode container) {
            container.set("resources", resources(resourcesOf(deployment), resourcesOf(live), ours));
        }
    }

    private static JsonNode resourcesOf(JsonNode deployment) {
        return Images.container(deployment).path("resources");
    }

    private ObjectNode resources(JsonNode rendered, JsonNode live, Set<String> ours) {
        ObjectNode resources = Yaml.object();
        ConfigTrees.merge(resources, live.isObject() && !ours.contains("resources") ? live : rendered);
        JsonNode given = Yaml.tree(spec.dns().resources().tree());
        for (String kind : List.of("requests", "limits")) {
            ObjectNode amounts = resources.withObject("/" + kind);
            for (String entry : ours) {
                if (entry.startsWith(kind + ".")) {
                    String name = entry.substring(kind.length() + 1);
                    JsonNode amount = given.path(kind).has(name)
                            ? given.path(kind).path(name)
                            : rendered.path(kind).path(name);
                    JsonNode present = live.path(kind).path(name);
                    if (amount.isMissingNode()) {
                        amounts.remove(name);
                    } else {
                        amounts.set(name, Quantity.of(amount).equals(Quantity.of(present)) ? present : amount);
                    }
                }
            }
        }
        return resources.removeIf(JsonNode::isEmpty);
    }

    private static Set<String> owned(JsonNode object) {
        return Set.copyOf(List.of(
                object.at("/metadata/annotations").path(OWNED).asString("").split(",", -1)));
    }

    private static void own(ObjectNode object, Set<String> settings) {
        if (!settings.isEmpty()) {
            object.withObject("/metadata/annotations").put(OWNED, String.join(",", settings));
        }
    }
}
