package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.facts.ProgramFact;
import dev.trueup.spec.ClusterSpec;
import java.util.Optional;

/** Questions about the Kubernetes programs on a host. */
public final class Programs {
    private Programs() {}

    public static boolean isCurrent(ClusterSpec spec, Host host, String name) {
        return host.facts()
                .program(name)
                .flatMap(ProgramFact::version)
                .equals(Optional.of(spec.kubernetes().toString()));
    }

    /** Where the wanted version is, or will be once it is installed. */
    public static String path(ClusterSpec spec, Host host, String name) {
        return host.facts()
                .program(name)
                .filter(_ -> isCurrent(spec, host, name))
                .map(ProgramFact::path)
                .orElse(host.facts().system().binDir() + "/" + name);
    }

    /** The refusal for a cluster that runs another version than its file names. */
    public static String versionRefusal(ClusterSpec spec, String what, String running) {
        return "%s runs Kubernetes %s, but the file says %s; this release cannot change versions, so set kubernetes: %2$s"
                .formatted(what, running.replaceFirst("^v", ""), spec.kubernetes());
    }
}
