package dev.trueup.workflow.observe;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.parts.Membership;
import dev.trueup.spec.ClusterSpec;
import java.util.Collection;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the endpoint of a cluster: the stable name, unless the cluster was born, by other hands, with another. */
final class EndpointInUse {
    private EndpointInUse() {}

    /** Asks every place that knows it, the most trustworthy first, since any one of them may be what was damaged. */
    static String find(ClusterSpec spec, HostFacts controlPlane, Collection<HostFacts> hosts, Fact<ApiFacts> api) {
        Set<String> served = Membership.apiServerNames(controlPlane);
        if (served.contains(Endpoint.stableName(spec))) {
            return Endpoint.stable(spec);
        }
        Stream<String> stored = api.known().stream()
                .flatMap(known -> known.data(Membership.KUBEADM_CONFIG, "ClusterConfiguration").stream())
                .flatMap(text -> Yaml.read(text).path("controlPlaneEndpoint").stringValueOpt().stream())
                .map(endpoint -> endpoint.contains(":") ? endpoint : endpoint + ":" + Layout.API_PORT);
        // kubeadm points some kubeconfigs at the host itself whatever the endpoint is, so those come last.
        String own = Endpoint.at(controlPlane.address());
        Stream<String> configured = Stream.concat(Stream.of(controlPlane), hosts.stream())
                .filter(host ->
                        Membership.authority(controlPlane).isPresent() && !Membership.differ(host, controlPlane))
                .flatMap(Membership::kubeconfigs)
                .map(Kubeconfig::endpoint)
                .sorted(Comparator.comparing(own::equals));
        return Stream.concat(stored, configured)
                .filter(endpoint -> endpoint.matches("([A-Za-z0-9.-]+|\\[[0-9a-f:]+]):\\d+"))
                .filter(endpoint -> !endpoint.matches("(localhost|127\\..*|\\[::1]):\\d+"))
                .filter(endpoint -> served.isEmpty() || served.contains(Endpoint.host(endpoint)))
                .findFirst()
                .orElse(Endpoint.stable(spec));
    }
}
