package dev.trueup.lab;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ContainerdSpec;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Fills the cache: hosts' disks, and what one source puts into the registry and the file mirror. */
record Supplies(Cache cache, Source source, Sites sites, LabNetwork network) {
    /** The directory that the file mirror serves. */
    Path mirror() {
        return cache.entry(source.label() + "-mirror");
    }

    /** The registry's storage. */
    Path images() {
        return cache.entry(source.label() + "-registry");
    }

    Path binary(KubernetesVersion version, String name) {
        return mirror().resolve("release/" + version.tag() + "/bin/linux/" + Machine.arch() + "/" + name);
    }

    /** The directory with docker-registry and busybox. */
    Path tools() {
        return cache.get("tools", "the registry and the file server", Map.of(), "debian.sh", "build-tools.sh");
    }

    Path hostRoot(boolean blank) {
        return cache.get("roots", "Debian 13 for the hosts", Map.of(), "debian.sh", "build-roots.sh")
                .resolve(blank ? "blank" : "system");
    }

    void provideKubernetes(KubernetesVersion version) {
        String name = "kubernetes-" + version;
        if (cache.has(entryName(name))) {
            return;
        }
        Map<String, Object> variables = new HashMap<>(Map.of("VERSION", version, "ETCD_TAG", Lab.ETCD_TAG));
        Path busybox = publish("busybox", "the busybox image", Map.of("TOOLS", tools()), "build-busybox.sh");
        if (source == Source.OFFICIAL) {
            Machine.install(cache.progress(), "skopeo");
            variables.putAll(Map.of("BINARIES_SITE", sites.binaries(), "IMAGES_SITE", sites.images()));
            publish(name, "the official Kubernetes " + version, variables, "download.sh", "kubernetes-official.sh");
        } else {
            Machine.requireMicromamba();
            variables.putAll(Map.of("BUSYBOX_LAYER", busybox.resolve("layer.tar"), "LAYERS", layers()));
            publish(
                    name,
                    "Kubernetes " + version + " from conda-forge",
                    variables,
                    "conda.sh",
                    "kubernetes-packages.sh");
        }
    }

    /** Puts the default versions of containerd, runc and the CNI plugins on the mirror. */
    void provideRuntime() {
        String containerd = ContainerdSpec.DEFAULT_VERSION;
        String runc = ContainerdSpec.DEFAULT_RUNC_VERSION;
        String cni = ContainerdSpec.DEFAULT_CNI_PLUGINS_VERSION;
        String name = String.join("-", "runtime", containerd, runc, cni);
        String what = "containerd, runc and the CNI plugins";
        Map<String, Object> variables = new HashMap<>(Map.of("CONTAINERD", containerd, "RUNC", runc, "CNI", cni));
        if (source == Source.OFFICIAL) {
            variables.put("RELEASES_SITE", sites.releases());
            publish(name, what, variables, "download.sh", "runtime-official.sh");
        } else {
            variables.put("HOST_ROOT", hostRoot(true));
            publish(name, what, variables, "debian.sh", "runtime-packages.sh");
        }
    }

    private Path layers() {
        Map<String, String> entrypoints = Map.of(
                "COREDNS_SCRIPT", LabFiles.resource("image-coredns.sh"),
                "PAUSE_SCRIPT", LabFiles.resource("image-pause.sh"));
        return publish(
                "layers", "etcd, CoreDNS and the base image", entrypoints, "debian.sh", "conda.sh", "build-layers.sh");
    }

    /** A cache entry whose scripts can reach the registry and the mirror. */
    private Path publish(String name, String what, Map<String, ?> variables, String... scripts) {
        Map<String, Object> all = new HashMap<>(variables);
        all.putAll(Map.of("NETNS", network.namespace(), "REGISTRY", Lab.REGISTRY, "MIRROR", mirror()));
        String[] withImages =
                Stream.concat(Stream.of("images.sh"), Stream.of(scripts)).toArray(String[]::new);
        return cache.get(entryName(name), what, all, withImages);
    }

    private String entryName(String name) {
        return source.label() + "-" + name;
    }
}
