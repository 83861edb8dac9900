package dev.trueup.workflow.model;

import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.StaticPod;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The kubelet's handling of manifests. It is as slow as can be: it reads them only when something makes it. */
final class StaticPods {
    private StaticPods() {}

    static boolean isHealthy(Machine host, String name) {
        return host.staticPods.containsKey(name)
                && (!name.equals(StaticPod.API_SERVER.name()) || host.staticPods.containsKey(StaticPod.ETCD.name()));
    }

    /** Starts the pods that do not run, and replaces those whose manifest has changed. */
    static void catchUp(World world, Machine host) {
        for (StaticPod pod : StaticPod.ALL) {
            String path = Layout.manifest(pod.name());
            Optional<String> inUse = Optional.ofNullable(host.staticPods.get(pod.name()))
                    .map(process -> process.loaded().get(path));
            if (!inUse.equals(host.text(path))) {
                restart(world, host, pod.name());
            }
        }
    }

    /** Says whether a new process runs afterwards. */
    static boolean restart(World world, Machine host, String name) {
        if (host.unit("kubelet").isEmpty() || host.unit("containerd").isEmpty()) {
            return false;
        }
        host.staticPods.remove(name);
        JsonNode manifest = Texts.parse(host.text(Layout.manifest(name)).orElse(""));
        List<String> arguments =
                StaticPod.command(manifest).stream().map(StaticPods::expand).toList();
        Set<String> paths = new HashSet<>(StaticPod.inputs(arguments));
        paths.add(Layout.manifest(name));
        if (!paths.stream().allMatch(host::has)) {
            return false;
        }
        Map<String, String> environment = new TreeMap<>(Map.of("PATH", "/usr/bin"));
        manifest.at("/spec/containers/0/env")
                .forEach(variable -> environment.put(
                        variable.path("name").asString(),
                        expand(variable.path("value").asString(""))));
        Map<String, String> loaded = new TreeMap<>();
        paths.forEach(path -> loaded.put(path, host.text(path).orElseThrow()));
        host.staticPods.put(name, new Running(world.tick(), arguments, environment, loaded));
        if (name.equals(StaticPod.ETCD.name())) {
            host.files.putIfAbsent(Layout.ETCD_MEMBER, new Machine.File("", world.now()));
        }
        return true;
    }

    private static String expand(String text) {
        return text.replace("$$", "$");
    }
}
