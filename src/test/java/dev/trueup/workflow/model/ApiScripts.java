package dev.trueup.workflow.model;

import static java.util.Map.entry;

import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Drain;
import dev.trueup.parts.Encryption;
import dev.trueup.parts.Membership;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What the scripts that change the API's objects do. */
final class ApiScripts {
    static final ObjectRef KUBELET_CONFIG = ObjectRef.system("ConfigMap", "kubelet-config");

    static final Map<String, Consumer<Run>> ALL = Map.ofEntries(
            entry("bind-admins", run -> bind(run, "cluster-admins")),
            entry("upload-kubeadm-config", ApiScripts::uploadKubeadmConfig),
            entry(
                    "upload-kubelet-config",
                    run -> publish(
                            run,
                            KUBELET_CONFIG,
                            Texts.object(run.get("kubelet_patch")).path("data"),
                            "kubelet-config")),
            entry("allow-joins", ApiScripts::allowJoins),
            entry("create-token", ApiScripts::createToken),
            entry("delete-tokens", ApiScripts::deleteTokens),
            entry("mark-node", ApiScripts::markNode),
            entry("drain", run -> cordon(run, true)),
            entry("uncordon", run -> cordon(run, false)),
            entry("rewrite-objects", ApiScripts::rewriteObjects),
            entry("put-addon", ApiScripts::putAddon),
            entry("roll-daemons", ApiScripts::rollDaemons),
            entry("roll-deployment", ApiScripts::rollDeployment),
            entry("revive-daemons", ApiScripts::deletePods),
            entry("remove-addon", ApiScripts::removeAddon));

    private ApiScripts() {}

    private static void put(Run run, String kind, ObjectNode object) {
        run.api().put(object, run.world().tick());
        run.step(kind, ObjectRef.of(object).toString());
    }

    private static void bind(Run run, String... names) {
        Stream.of(names)
                .forEach(name -> put(
                        run, "wrote RBAC", Api.empty(ObjectRef.clusterWide("ClusterRoleBinding", "kubeadm:" + name))));
    }

    private static void publish(Run run, ObjectRef configMap, JsonNode data, String role) {
        put(run, "wrote kubeadm's ConfigMap", Api.empty(configMap).set("data", data));
        Stream.of("Role", "RoleBinding")
                .forEach(kind -> put(
                        run, "wrote RBAC", Api.empty(new ObjectRef(kind, configMap.namespace(), "kubeadm:" + role))));
    }

    private static void uploadKubeadmConfig(Run run) {
        JsonNode data = Yaml.object()
                .put("ClusterConfiguration", Yaml.write(Kubeadm.of(run).cluster()));
        publish(run, Membership.KUBEADM_CONFIG, data, "nodes-kubeadm-config");
    }

    private static void allowJoins(Run run) {
        createToken(run);
        put(run, "wrote RBAC", Api.empty(ObjectRef.clusterWide("ClusterRole", "kubeadm:get-nodes")));
        bind(
                run,
                "get-nodes",
                "kubelet-bootstrap",
                "node-autoapprove-bootstrap",
                "node-autoapprove-certificate-rotation");
        JsonNode data =
                Yaml.object().put("kubeconfig", Pki.kubeconfig(Kubeadm.of(run).setting("/controlPlaneEndpoint"), ""));
        publish(run, new ObjectRef("ConfigMap", "kube-public", "cluster-info"), data, "bootstrap-signer-clusterinfo");
        deleteTokens(run);
    }

    private static void createToken(Run run) {
        run.api().tokens.add("bootstrap-token-" + run.world().tick().getEpochSecond());
        run.step("changed tokens", "created");
    }

    private static void deleteTokens(Run run) {
        run.api().tokens.clear();
        run.step("changed tokens", "deleted");
    }

    private static void markNode(Run run) {
        ObjectNode node = run.api().get(ObjectRef.clusterWide("Node", run.get("node")));
        for (String marks : List.of("labels", "annotations")) {
            node.withObject("/metadata/" + marks)
                    .setAll(Texts.object(run.get(marks)))
                    .removeNulls();
        }
        ArrayNode taints = node.withArray("/spec/taints")
                .removeIf(taint -> run.lines("old_taints")
                        .contains(taint.path("key").asString() + ":"
                                + taint.path("effect").asString()));
        run.lines("new_taints").forEach(taint -> taints.add(Texts.object(taint)));
        put(run, "marked a Node", node);
    }

    private static void cordon(Run run, boolean on) {
        ObjectNode node = run.api().get(ObjectRef.clusterWide("Node", run.get("node")));
        String cordon = "node.kubernetes.io/unschedulable";
        node.withArray("/spec/taints")
                .removeIf(taint -> taint.path("key").asString().equals(cordon));
        if (on) {
            node.withArray("/spec/taints").addObject().put("key", cordon).put("effect", "NoSchedule");
            node.withObject("/metadata/annotations").put(Drain.OUR_CORDON, "1");
        } else {
            node.withObject("/metadata/annotations").remove(Drain.OUR_CORDON);
        }
        if (node.at("/spec/taints").isEmpty()) {
            node.withObject("/spec").remove("taints");
        }
        put(run, on ? "drained a Node" : "uncordoned a Node", node);
    }

    private static void rewriteObjects(Run run) {
        String resource = run.get("resource");
        run.api().stored.removeIf(objects -> objects.resource().equals(resource));
        String writer = Keys.withoutSerials(Keys.writer(run.world(), resource));
        String prefix = writer.equals(Encryption.IDENTITY) ? "" : "k8s:enc:" + writer.replace(":", ":v1:") + ":";
        run.require(prefix.equals(run.get("prefix")), "the API server writes with " + writer);
        run.step("rewrote objects", resource);
    }

    private static void putAddon(Run run) {
        send(run);
        deletePods(run);
    }

    private static void rollDaemons(Run run) {
        putAddon(run);
        if (run.is("last")) {
            resume(run);
        }
    }

    private static void rollDeployment(Run run) {
        send(run);
        resume(run);
    }

    private static void send(Run run) {
        for (String line : run.lines("updates")) {
            ObjectNode object = (ObjectNode) JsonMapper.shared().readTree(line.substring(line.indexOf(' ')));
            boolean exists = run.api().objects.containsKey(ObjectRef.of(object));
            run.require(line.startsWith(exists ? "replace " : "create "), "the API refuses to " + line);
            put(run, "wrote an add-on's object", object);
        }
    }

    private static void deletePods(Run run) {
        for (String name : run.words("doomed")) {
            run.api().pods.removeIf(pod -> pod.name().equals(name));
            run.step("replaced a pod", name);
        }
    }

    private static void resume(Run run) {
        ObjectNode workload = run.api().get(inKubectl(run, run.get("workload")));
        JsonNode operation = Texts.parse(run.get("resume")).path(0);
        workload.withObject("/spec")
                .set(operation.path("path").asString().replace("/spec/", ""), operation.path("value"));
        put(run, "ended a rollout", workload);
    }

    private static void removeAddon(Run run) {
        for (String name : run.lines("objects")) {
            run.api().objects.remove(inKubectl(run, name));
            run.step("deleted an object", name);
        }
    }

    private static ObjectRef inKubectl(Run run, String kindAndName) {
        return run.api().objects.keySet().stream()
                .filter(ref -> kindAndName.equals(ref.kind() + "/" + ref.name()))
                .findFirst()
                .orElseThrow();
    }
}
