package dev.trueup.workflow.model;

import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Diffs;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.TrustStore;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A world without its times, its records of the past, and differences of spelling. */
final class State {
    private static final List<String> TRACES =
            List.of("trueup.internal/unchanged-since-v1", "kubectl.kubernetes.io/restartedAt");

    private static final Pattern PAUSE_FLAG = Pattern.compile("--pod-infra-container-image=[\\w./:-]+");

    private final Map<String, String> entries = new TreeMap<>();

    private State() {}

    static Map<String, String> of(World world) {
        State state = new State();
        world.machines.forEach(state::add);
        state.add(world.api);
        // trueup restarts no kubelet for this flag, which has no effect: containerd chooses and pins the pause image.
        state.entries.replaceAll((_, text) -> PAUSE_FLAG.matcher(text).replaceAll(""));
        return state.entries;
    }

    /** A unified diff; empty if they are the same. */
    static String differences(Map<String, String> present, Map<String, String> wanted) {
        return Stream.concat(present.keySet().stream(), wanted.keySet().stream())
                .distinct()
                .map(key ->
                        Diffs.unified(key, present.getOrDefault(key, "(absent)"), wanted.getOrDefault(key, "(absent)")))
                .collect(Collectors.joining());
    }

    private void add(Machine host) {
        host.files.forEach((path, file) -> {
            // The trust store's record stays, so that its age can be compared with that of processes.
            boolean emptyRecord = path.equals(TrustStore.RECORD) && file.text().equals(ManagedFiles.HEADER);
            if (!path.startsWith("/var/lib/trueup/") && !emptyRecord) {
                entries.put(host.address + " has " + path, meaning(path, file.text()));
            }
        });
        Stream.of(host.units, host.staticPods)
                .forEach(processes -> processes.forEach((name, process) -> {
                    String who = host.address + " runs " + name + " with ";
                    entries.put(who + "arguments", process.arguments().toString());
                    entries.put(who + "variables", process.environment().toString());
                    process.loaded().forEach((path, text) -> entries.put(who + path, meaning(path, text)));
                }));
        entries.put(host.address + " starts at boot", host.enabled.toString());
        entries.put(host.address + " has the rules of", host.proxyRules.toString());
    }

    private void add(Api api) {
        api.objects.forEach((ref, object) -> entries.put(ref.toString(), meaning(object)));
        api.pods.forEach(pod -> entries.merge(
                pod.addon().name() + " on " + pod.node(), meaning(pod.template()) + pod.config(), String::concat));
        entries.put("join tokens", api.tokens.toString());
        entries.put(
                "etcd",
                api.stored.stream()
                        .map(objects -> Keys.withoutSerials(objects.toString()))
                        .sorted()
                        .toList()
                        .toString());
    }

    private static String meaning(String path, String text) {
        return switch (path) {
            case Keys.FILE -> Keys.withoutSerials(text);
            case Systemd.KUBELET_CONFIG -> Yaml.write(Texts.parse(text));
            default -> text;
        };
    }

    private static String meaning(JsonNode object) {
        ObjectNode copy = (ObjectNode) object.deepCopy();
        copy.withObject("/metadata").remove(List.of("creationTimestamp", "managedFields"));
        copy.findValues("annotations").forEach(annotations -> ((ObjectNode) annotations).remove(TRACES));
        if (copy.at("/spec/taints") instanceof ArrayNode taints) {
            List<String> sorted =
                    taints.valueStream().map(JsonNode::toString).sorted().toList();
            copy.withObject("/spec").put("taints", sorted.toString());
        } else if (ObjectRef.of(copy).kind().equals("Node")) {
            copy.withObject("/spec").put("taints", "[]");
        }
        return Yaml.write(ConfigTrees.withoutPlaceholders(copy));
    }
}
