package dev.trueup.engine;

import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.Optional;

/** A host of the file together with what was seen on it. */
public record Host(HostSpec spec, HostFacts facts) {
    /** The hosts that answered, in the file's order. */
    public static List<Host> observed(ClusterSpec spec, Facts facts) {
        return spec.hosts().stream()
                .flatMap(host -> Optional.ofNullable(facts.hosts().get(host.name())).stream()
                        .map(seen -> new Host(host, seen)))
                .toList();
    }

    public String name() {
        return spec.name();
    }

    public String address() {
        return facts.address();
    }

    public boolean isControlPlane() {
        return spec.isControlPlane();
    }

    public Target target() {
        return Target.host(name());
    }
}
