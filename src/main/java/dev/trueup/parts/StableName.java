package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import java.util.List;
import java.util.Optional;

/**
 * Where the stable name leads on each host: to the only control plane, or with several to the host's own API server
 * or its own balancer.
 *
 * @param isEndpoint the cluster's endpoint is the stable name
 * @param lingers it is not, but a host that maps it may still need it
 */
public record StableName(Situation situation, boolean isEndpoint, boolean lingers) {
    public static final String LOOPBACK = "127.0.0.1";

    /** The unit that listens on the API's port at {@link #LOOPBACK}. */
    public static final String BALANCER = "trueup-balancer";

    public static StableName of(Situation situation) {
        boolean isEndpoint = situation.facts().endpoint().equals(Endpoint.stable(situation.spec()));
        return new StableName(
                situation, isEndpoint, !isEndpoint && EndpointMove.of(situation).isUnderWay());
    }

    /** The host's balancer listens. */
    public static Milestone balanced(Host host) {
        return new Milestone("balancer", host.target(), Milestone.Need.STRICT);
    }

    /** The host's /etc/hosts, and its pods' copies, say what {@link #address} does. */
    public static Milestone mapped(Host host) {
        return new Milestone("stable name", host.target(), Milestone.Need.STRICT);
    }

    /** What the host's /etc/hosts maps the name to now. */
    public static List<String> presentAddresses(Host host) {
        return host.facts().lines("endpoint-address").stream()
                .filter(address -> !address.isEmpty())
                .toList();
    }

    /** What it should map it to; empty on a host that has no use for the name. */
    public Optional<String> address(Host host) {
        if (!isNeeded(host)) {
            return Optional.empty();
        }
        if (host.isControlPlane()) {
            return Optional.of(host.address());
        }
        return Optional.of(
                needsBalancer(host) && !hasApiServer(host)
                        ? LOOPBACK
                        : situation.controlPlane().address());
    }

    public boolean needsBalancer(Host host) {
        return isNeeded(host)
                && !host.isControlPlane()
                && situation.spec().controlPlanes().size() > 1;
    }

    /** A former control plane does until its removal is through, and meanwhile has no port for a balancer. */
    public static boolean hasApiServer(Host host) {
        String name = StaticPod.API_SERVER.name();
        return host.facts().staticPod(name).isPresent() || host.facts().has(Layout.manifest(name));
    }

    private boolean isNeeded(Host host) {
        return host.spec().isNode()
                && (isEndpoint || (lingers && !presentAddresses(host).isEmpty()));
    }
}
