package dev.trueup.workflow.model;

import dev.trueup.facts.ObjectRef;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Result;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the scripts that change nothing print. */
final class Answers {
    private static final int NO_KUBEADM = 3;

    private Answers() {}

    static Result to(Run run) {
        return switch (run.script().name()) {
            case "probe" -> printed(Probe.answer(run));
            case "read-api" -> run.world().isApiUp() ? printed(readApi(run)) : new Result(1, "", "the API is down");
            case "render" -> render(run);
            case "print-addon" -> printed(Kubeadm.of(run).addon(run.get("addon")));
            case "check-manifest", "dump-config", "await-kubelet", "show-pods", "show-static-pod", "show-unit" ->
                printed("");
            case "find-images",
                    "find-hopeless-budgets",
                    "read-deprecated",
                    "try-flags",
                    "await-quorum-to-spare",
                    "await-host",
                    "await-node" -> printed("");
            default ->
                throw new IllegalStateException(
                        "the model does not know the script " + run.script().name());
        };
    }

    static Result printed(String output) {
        return new Result(0, output, "");
    }

    private static Result render(Run run) {
        Optional<String> version = run.host()
                .findProgram(run.get("kubeadm_folder") + "/kubeadm")
                .or(() -> run.host().findProgram("kubeadm"))
                .flatMap(run.host()::text)
                .map("v"::concat);
        if (!version.equals(Optional.of(run.get("version")))) {
            return new Result(NO_KUBEADM, "", "");
        }
        Kubeadm kubeadm = Kubeadm.of(run);
        Map<String, String> documents = new TreeMap<>();
        StaticPod.ALL.forEach(pod -> documents.put(pod.name(), kubeadm.manifest(pod.name())));
        Map.of("dns", "coredns", "proxy", "kube-proxy").forEach((variable, addon) -> {
            if (run.is(variable)) {
                documents.put(addon, kubeadm.addon(addon));
            }
        });
        return printed(documents.entrySet().stream()
                .map(document -> "\n=== " + document.getKey() + "\n" + document.getValue())
                .collect(Collectors.joining()));
    }

    private static String readApi(Run run) {
        Api api = run.api();
        Stream<ObjectNode> watched = Texts.parse(run.get("objects"))
                .path("items")
                .valueStream()
                .map(ObjectRef::of)
                .filter(api.objects::containsKey)
                .map(ref -> withStatus(api, ref));
        return String.join(
                "\n=\n",
                list(watched),
                list(api.nodes().stream()),
                list(api.pods.stream().map(Answers::pod)),
                String.join("\n", api.tokens));
    }

    private static ObjectNode withStatus(Api api, ObjectRef ref) {
        ObjectNode object = api.get(ref);
        List<Api.Pod> pods = api.pods.stream()
                .filter(pod -> pod.addon().workload().equals(ref))
                .toList();
        if (!pods.isEmpty()) {
            object.putObject("status")
                    .put("replicas", pods.size())
                    .put(
                            "updatedReplicas",
                            pods.stream()
                                    .filter(pod -> pod.template().equals(object.at("/spec/template")))
                                    .count());
        }
        return object;
    }

    private static ObjectNode pod(Api.Pod pod) {
        ObjectNode object = Api.empty(ObjectRef.system("Pod", pod.name()));
        object.withObject("/metadata")
                .put("creationTimestamp", pod.created().toString())
                .putObject("labels")
                .put("k8s-app", pod.addon().app());
        object.putObject("spec")
                .put("nodeName", pod.node())
                .set("containers", pod.template().at("/spec/containers"));
        object.putObject("status")
                .put("phase", "Running")
                .putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "True");
        return object;
    }

    private static String list(Stream<ObjectNode> items) {
        return items.map(JsonNode::toString).collect(Collectors.joining(",", "{\"items\": [", "]}"));
    }
}
