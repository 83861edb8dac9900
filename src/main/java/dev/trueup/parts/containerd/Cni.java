package dev.trueup.parts.containerd;

import dev.trueup.facts.HostFacts;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Optional;

/** Where the reference CNI plugins are. */
final class Cni {
    static final String STANDARD_FOLDER = "/opt/cni/bin";

    /** The standard folder, then Debian's and the RHEL family's. */
    static final List<String> FOLDERS = List.of(STANDARD_FOLDER, "/usr/lib/cni", "/usr/libexec/cni");

    private Cni() {}

    /** containerd itself needs loopback. */
    static List<String> needed(ClusterSpec spec) {
        return spec.network().plugin() == NetworkSpec.Plugin.BRIDGE
                ? List.of("bridge", "host-local", "portmap", "loopback")
                : List.of("loopback");
    }

    static List<String> missing(ClusterSpec spec, HostFacts host, String folder) {
        return needed(spec).stream()
                .map(plugin -> folder + "/" + plugin)
                .filter(path -> host.file(path).filter(file -> file.size() > 0).isEmpty())
                .toList();
    }

    /** The folder that containerd is to use; empty if the host was to bring the plugins and has not. */
    static Optional<String> folder(ClusterSpec spec, HostFacts host) {
        if (spec.containerd().install() == ContainerdSpec.Install.UPSTREAM) {
            return Optional.of(STANDARD_FOLDER);
        }
        return FOLDERS.stream()
                .filter(folder -> missing(spec, host, folder).isEmpty())
                .findFirst();
    }
}
