package dev.trueup.parts.kubeproxy;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.parts.Addon;
import dev.trueup.spec.KubeProxySpec;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Takes a disabled kube-proxy away, objects and then rules, once its declared replacement can route Services. */
record Handover(Situation situation, ApiFacts api, Findings findings) {
    private static final Addon ADDON = Addon.KUBE_PROXY;
    private static final String WAY_OUT = "name the DaemonSet that routes Services instead, as kubeProxy.replacement:"
            + " NAMESPACE/NAME, or set kubeProxy.replacement: none if Services may stop working";

    static Optional<ObjectRef> replacement(KubeProxySpec spec) {
        return spec.replacement()
                .filter(name -> !spec.enabled() && !name.equals(KubeProxySpec.NO_REPLACEMENT))
                .map(name -> name.split("/", 2))
                .map(name -> new ObjectRef("DaemonSet", name[0], name[1]));
    }

    void plan() {
        KubeProxySpec spec = situation.spec().kubeProxy();
        if (api.object(ADDON.workload()).filter(Addon::isSomebodyElses).isPresent()) {
            findings.notice(Target.CLUSTER, ADDON.workload() + " is not kubeadm's, so it and its rules are left alone");
            return;
        }
        boolean runs = api.object(ADDON.workload()).isPresent();
        List<Host> littered =
                situation.nodes().stream().filter(LeftoverRules::areOn).toList();
        if (spec.replacement().isEmpty()) {
            if (runs) {
                findings.refuse(Target.CLUSTER, "kube-proxy is running, and no replacement is declared; " + WAY_OUT);
            } else {
                littered.forEach(host -> findings.notice(
                        host.target(), "it still has rules of kube-proxy; to have them removed, " + WAY_OUT));
            }
            return;
        }
        Optional<ObjectRef> replacement = replacement(spec);
        Optional<String> unready = replacement.flatMap(this::unreadiness);
        if (unready.isPresent()) {
            waitFor(unready.get(), runs, littered);
            return;
        }
        JsonNode successor = replacement.flatMap(api::object).orElse(MissingNode.getInstance());
        List<ObjectRef> doomed = ADDON.present(api).stream()
                .filter(ref -> !isUsedBy(successor, ref))
                .toList();
        findings.change(ADDON.removal(situation, api, doomed).provides(LeftoverRules.ABANDONED));
        for (Host host : littered) {
            if (runs || host.facts().reading("proxy-process").isEmpty()) {
                LeftoverRules.plan(spec, host, findings);
            } else if (api.podsOf(ADDON.app()).stream()
                    .anyMatch(pod -> pod.terminating() && pod.node().equals(host.name()))) {
                LeftoverRules.defer(host, "its pod has ended", findings);
            } else {
                findings.notice(host.target(), "a kube-proxy that is not kubeadm's runs here, so its rules stay");
            }
        }
    }

    private void waitFor(String unready, boolean runs, List<Host> littered) {
        if (runs) {
            findings.refuse(Target.CLUSTER, "kube-proxy stays until its replacement is ready, but " + unready);
            return;
        }
        findings.notice(Target.CLUSTER, "Services may not work: " + unready);
        littered.forEach(host -> LeftoverRules.defer(host, "its replacement is ready", findings));
    }

    /** A node that is down and cannot be asked needs no ready pod; it keeps its rules until it is back. */
    private Optional<String> unreadiness(ObjectRef replacement) {
        Optional<JsonNode> daemonSet = api.object(replacement);
        if (daemonSet.isEmpty()) {
            return Optional.of(replacement + " does not exist");
        }
        long nodes = api.nodes().values().stream()
                .filter(node ->
                        !node.labels().getOrDefault("kubernetes.io/os", "linux").equals("windows"))
                .filter(node -> node.ready() || situation.facts().hosts().containsKey(node.name()))
                .count();
        int ready = daemonSet.get().at("/status/numberReady").asInt(0);
        if (!Addon.isObserved(daemonSet.get())) {
            return Optional.of(replacement + " has only just been changed");
        }
        return ready >= nodes
                ? Optional.empty()
                : Optional.of(replacement + " is ready on " + ready + " of " + nodes + " nodes");
    }

    /** kube-router's manifest, for one, takes its kubeconfig from kube-proxy's ConfigMap. */
    private static boolean isUsedBy(JsonNode daemonSet, ObjectRef ref) {
        if (!ObjectRef.of(daemonSet).namespace().equals("kube-system")) {
            return false;
        }
        JsonNode pod = daemonSet.at("/spec/template/spec");
        return switch (ref.kind()) {
            case "ConfigMap" ->
                pod.findValues("configMap").stream()
                        .anyMatch(source -> source.path("name").asString("").equals(ref.name()));
            case "ServiceAccount", "ClusterRoleBinding" ->
                pod.path("serviceAccountName").asString("").equals(ADDON.name());
            default -> false;
        };
    }
}
