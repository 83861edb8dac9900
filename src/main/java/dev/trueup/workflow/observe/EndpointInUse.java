package dev.trueup.workflow.observe;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.parts.Membership;
import dev.trueup.spec.ClusterSpec;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the endpoint that a cluster should have: the file's, or else the stable name, unless the cluster was born, by
 * other hands, with another.
 */
final class EndpointInUse {
    private EndpointInUse() {}

    static String find(ClusterSpec spec, HostFacts controlPlane, Collection<HostFacts> hosts, Fact<ApiFacts> api) {
        boolean hasStableName = hosts.stream()
                .filter(host -> !Membership.differ(host, controlPlane))
                .anyMatch(host -> Membership.apiServerNames(host).contains(Endpoint.stableName(spec)));
        if (spec.endpoint().isNamed() || hasStableName) {
            return Endpoint.ofFile(spec);
        }
        // One host's own address cannot serve several control planes.
        return inherited(controlPlane, hosts, api)
                .filter(endpoint -> spec.controlPlanes().size() == 1
                        || ownAddresses(spec, hosts).map(Endpoint::at).noneMatch(endpoint::equals))
                .orElse(Endpoint.stable(spec));
    }

    /** Of the control planes, the silent ones included. */
    private static Stream<String> ownAddresses(ClusterSpec spec, Collection<HostFacts> hosts) {
        return Stream.concat(
                hosts.stream()
                        .filter(host -> !Membership.apiServerNames(host).isEmpty())
                        .map(HostFacts::address),
                spec.controlPlanes().stream().map(host -> host.nodeAddress().orElse(host.address())));
    }

    /** Asks every place that knows it, the most trustworthy first, since any one of them may be what was damaged. */
    private static Optional<String> inherited(HostFacts controlPlane, Collection<HostFacts> hosts, Fact<ApiFacts> api) {
        Set<String> served = Membership.apiServerNames(controlPlane);
        // kubeadm points some kubeconfigs at the host itself whatever the endpoint is, so those come last.
        String own = Endpoint.at(controlPlane.address());
        Stream<String> configured = Stream.concat(Stream.of(controlPlane), hosts.stream())
                .filter(host ->
                        Membership.authority(controlPlane).isPresent() && !Membership.differ(host, controlPlane))
                .flatMap(Membership::kubeconfigs)
                .map(Kubeconfig::endpoint)
                .sorted(Comparator.comparing(own::equals));
        return Stream.concat(Membership.storedEndpoint(api).stream(), configured)
                .filter(endpoint -> endpoint.matches("([A-Za-z0-9.-]+|\\[[0-9a-f:]+]):\\d+"))
                .filter(endpoint -> !endpoint.matches("(localhost|127\\..*|\\[::1]):\\d+"))
                .filter(endpoint -> served.isEmpty() || served.contains(Endpoint.host(endpoint)))
                .findFirst();
    }
}
