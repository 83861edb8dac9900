package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.facts.ProgramFact;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ClusterSpec;
import java.util.Optional;

/** Questions about the Kubernetes programs on a host. */
public final class Programs {
    private Programs() {}

    public static Optional<KubernetesVersion> version(Host host, String name) {
        return host.facts().program(name).flatMap(ProgramFact::version).flatMap(KubernetesVersion::parse);
    }

    public static boolean isCurrent(ClusterSpec spec, Host host, String name) {
        return version(host, name).equals(Optional.of(spec.kubernetes()));
    }

    /** Where the wanted version is, or will be once it is installed. */
    public static String path(ClusterSpec spec, Host host, String name) {
        return host.facts()
                .program(name)
                .filter(_ -> isCurrent(spec, host, name))
                .map(ProgramFact::path)
                .orElse(host.facts().system().binDir() + "/" + name);
    }
}
