package dev.trueup.parts;

import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProcessFact;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.PodText;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ProxySpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Whether a static pod's process has loaded its manifest and the files that it reads. */
record StaticPodState(StaticPod pod, ClusterSpec spec, HostFacts host) {
    /** It is healthy, with just what its files say. */
    boolean isInForce() {
        return host.staticPod(pod.name()).isPresent()
                && pod.isHealthy(host)
                && host.has(Layout.manifest(pod.name()))
                && unloaded().isEmpty()
                && StaticPod.inputs(pod.arguments(host)).stream()
                        .filter(ApiServerFiles::holds)
                        .allMatch(host::has);
    }

    /** The files that are written but not loaded. */
    Set<String> unloaded() {
        Set<String> inputs = new TreeSet<>(StaticPod.inputs(pod.arguments(host)));
        inputs.addAll(pod.usersFiles(spec));
        if (pod.equals(StaticPod.API_SERVER)) {
            host.lines("reloaded").forEach(inputs::remove);
        }
        inputs.add(Layout.manifest(pod.name()));
        Set<String> paths = new TreeSet<>();
        host.staticPod(pod.name()).ifPresent(running -> paths.addAll(host.writtenSince(running, inputs)));
        if (!diffToManifest().isEmpty()) {
            paths.add(Layout.manifest(pod.name()));
        }
        return paths;
    }

    /** Of the arguments and the proxy variables; none where the manifest leaves a word to a variable. */
    String diffToManifest() {
        return host.staticPod(pod.name()).map(this::diffToManifest).orElse("");
    }

    private String diffToManifest(ProcessFact running) {
        JsonNode manifest = pod.manifest(host);
        List<String> words = new ArrayList<>(StaticPod.command(manifest));
        List<String> seen = new ArrayList<>(running.arguments());
        if (!running.environment().isEmpty()) {
            Map<String, String> variables = new HashMap<>();
            Images.container(manifest)
                    .path("env")
                    .forEach(variable -> variables.put(
                            variable.path("name").asString(""),
                            variable.path("value").asString(variable.has("valueFrom") ? "$()" : "")));
            words.addAll(proxyLines(variables));
            seen.addAll(proxyLines(running.environment()));
        }
        Optional<String> wanted = PodText.expand(lines(words)).filter(text -> !text.isEmpty());
        return wanted.map(text -> Diffs.unified(pod.name(), lines(seen), text)).orElse("");
    }

    private static List<String> proxyLines(Map<String, String> variables) {
        return variables.entrySet().stream()
                .filter(variable -> ProxySpec.isVariable(variable.getKey())
                        && !variable.getValue().isEmpty())
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .sorted()
                .toList();
    }

    /** As the probe reports a command line, in which a line break is a space. */
    private static String lines(List<String> command) {
        return command.stream()
                .skip(1)
                .filter(word -> !word.isEmpty())
                .map(word -> word.replace('\n', ' '))
                .collect(Collectors.joining("\n"));
    }
}
