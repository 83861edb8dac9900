package dev.trueup.engine;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.Rendered;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.Optional;

/**
 * What a part plans from.
 *
 * @param hosts those that answered
 * @param controlPlane the host through which the cluster as a whole is changed
 */
public record Situation(ClusterSpec spec, Facts facts, List<Host> hosts, Host controlPlane) {
    /** Empty when no control-plane host answered, since then nothing can be decided safely. */
    public static Optional<Situation> of(ClusterSpec spec, Facts facts) {
        List<Host> hosts = Host.observed(spec, facts);
        return hosts.stream()
                .filter(Host::isControlPlane)
                .findFirst()
                .map(controlPlane -> new Situation(spec, facts, hosts, controlPlane));
    }

    public List<Host> workersOnly() {
        return hosts.stream().filter(host -> !host.isControlPlane()).toList();
    }

    /** The API's objects; none for a cluster that is yet to be born, and empty when the API cannot be asked. */
    public Optional<ApiFacts> api() {
        return facts.api().isUnknown()
                ? Optional.empty()
                : Optional.of(facts.api().known().orElse(ApiFacts.EMPTY));
    }

    /** Completes "known after" for what needs a rendering that could not be had. */
    public String renderingAwaited() {
        return "kubeadm can be asked"
                + (facts.rendered() instanceof Fact.Unknown<Rendered>(String why) ? " (" + why + ")" : "");
    }

    public Optional<String> rendered(String name) {
        return facts.rendered().known().map(rendered -> rendered.documents().get(name));
    }
}
