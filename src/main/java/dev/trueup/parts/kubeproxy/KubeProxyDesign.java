package dev.trueup.parts.kubeproxy;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.PodText;
import dev.trueup.parts.Addon;
import dev.trueup.parts.AddonDesign;
import dev.trueup.spec.KubeProxySpec;
import dev.trueup.spec.ProxySpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * kube-proxy as the file wants it. kubeadm gives it the proxy's variables, but leaves them out when it only prints.
 *
 * @param variables as the process must get them
 */
record KubeProxyDesign(KubeProxySpec spec, Map<String, String> variables) implements AddonDesign {
    private static final String CONTAINER = "/spec/template/spec/containers/0";

    @Override
    public Addon addon() {
        return Addon.KUBE_PROXY;
    }

    @Override
    public List<ObjectNode> objects(Map<ObjectRef, ObjectNode> rendered, ApiFacts api) {
        ObjectNode daemonSet = rendered.get(addon().workload());
        if (daemonSet != null) {
            JsonNode live = api.object(addon().workload())
                    .orElse(MissingNode.getInstance())
                    .at(CONTAINER);
            tailor(daemonSet.withObject(CONTAINER), live);
        }
        return List.copyOf(rendered.values());
    }

    @Override
    public Optional<String> flaw(JsonNode pod) {
        return hasVariables(pod.at("/spec/containers/0"))
                ? Optional.empty()
                : Optional.of("runs with other proxy variables");
    }

    @Override
    public Optional<Integer> healthPort() {
        return spec.healthPort();
    }

    private void tailor(ObjectNode container, JsonNode live) {
        if (live.path("resources").isObject()
                && !container.path("resources").iterator().hasNext()) {
            container.set("resources", live.path("resources"));
        }
        ArrayNode env = container.withArray("/env").removeIf(KubeProxyDesign::isProxyVariable);
        if (hasVariables(live)) {
            // In the order that they have, which before 1.32 kubeadm left to chance.
            live.path("env")
                    .valueStream()
                    .filter(KubeProxyDesign::isProxyVariable)
                    .forEach(env::add);
        } else {
            variables.forEach((name, value) -> env.addObject().put("name", name).put("value", PodText.escape(value)));
        }
    }

    private boolean hasVariables(JsonNode container) {
        Map<String, String> present = new HashMap<>();
        container
                .path("env")
                .valueStream()
                .filter(KubeProxyDesign::isProxyVariable)
                .forEach(entry -> present.put(
                        entry.path("name").asString(),
                        PodText.expand(entry.path("value").asString("")).orElse("")));
        return present.equals(variables);
    }

    private static boolean isProxyVariable(JsonNode entry) {
        return ProxySpec.isVariable(entry.path("name").asString(""));
    }
}
