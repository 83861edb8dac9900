package dev.trueup.engine;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Rendered;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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
                .min(Comparator.comparing(host -> !host.name().equals(facts.lead())))
                .map(controlPlane -> new Situation(spec, facts, hosts, controlPlane));
    }

    /** The same with another host in the control plane's place, for that host's own configuration and scripts. */
    public Situation on(Host host) {
        return new Situation(spec, facts, hosts, host);
    }

    /** The same facts, to be compared with another spec. */
    public Situation with(ClusterSpec other) {
        return new Situation(other, facts, hosts, controlPlane);
    }

    /** The same as if these hosts were silent, which must leave a control plane. */
    public Situation without(Set<String> names) {
        if (names.isEmpty()) {
            return this;
        }
        Map<String, HostFacts> answering = new HashMap<>(facts.hosts());
        Map<String, Facts.Silence> silent = new HashMap<>(facts.silent());
        answering.keySet().removeAll(names);
        names.forEach(name -> silent.put(name, new Facts.Silence("it is being taken apart", true)));
        return of(spec, new Facts(answering, silent, facts.api(), facts.rendered(), facts.endpoint(), facts.lead()))
                .orElseThrow();
    }

    public List<Host> nodes() {
        return hosts.stream().filter(host -> host.spec().isNode()).toList();
    }

    public List<Host> controlPlanes() {
        return hosts.stream().filter(Host::isControlPlane).toList();
    }

    public List<Host> workersOnly() {
        return nodes().stream().filter(host -> !host.isControlPlane()).toList();
    }

    /** The hosts that may hold the cluster's keys or data, and cannot be asked. */
    public List<HostSpec> silentKeepers() {
        return spec.hosts().stream()
                .filter(host -> spec.keepsCluster(host) && facts.silent().containsKey(host.name()))
                .toList();
    }

    /** Whether the cluster has data, or may have. */
    public boolean isBorn() {
        return !(facts.api() instanceof Fact.Absent<ApiFacts>);
    }

    /** The API's objects; none for a cluster that is yet to be born, and empty when the API cannot be asked. */
    public Optional<ApiFacts> api() {
        return facts.api().isUnknown()
                ? Optional.empty()
                : Optional.of(facts.api().known().orElse(ApiFacts.EMPTY));
    }

    public Fact<Rendered> rendering() {
        return facts.rendered()
                .getOrDefault(controlPlane.name(), new Fact.Unknown<>(controlPlane.name() + " was not asked"));
    }

    /** Completes "known after" for what needs a rendering that could not be had. */
    public String renderingAwaited() {
        return "kubeadm can be asked"
                + (rendering() instanceof Fact.Unknown<Rendered>(String why) ? " (" + why + ")" : "");
    }

    public Optional<String> rendered(String name) {
        return rendering().known().map(rendered -> rendered.documents().get(name));
    }
}
