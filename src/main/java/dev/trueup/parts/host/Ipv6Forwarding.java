package dev.trueup.parts.host;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.parts.Membership;
import dev.trueup.remote.Script;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.stream.Stream;

/** What a cluster with an IPv6 range needs from a host's kernel, beyond what every cluster does. */
final class Ipv6Forwarding {
    /** Each must be 1. kubeadm checks the default, but it is "all" that forwards. */
    static final List<String> SYSCTLS = List.of(
            "net.ipv6.conf.all.forwarding", "net.ipv6.conf.default.forwarding", "net.bridge.bridge-nf-call-ip6tables");

    private Ipv6Forwarding() {}

    static Script probe(Cidr services, String sysctlFile) {
        return Script.of(Ipv6Forwarding.class, "probe-ipv6")
                .with("service_address", services.address(1))
                .with("sysctl_file", sysctlFile);
    }

    /**
     * The lines that must come before forwarding is turned on. Without them the kernel drops the default route that a
     * router advertised, and with it perhaps the SSH connection.
     */
    static Stream<String> keepAdvertisedRoutes(Host host) {
        return host.facts().lines("advertised").stream().map(device -> acceptRa(device) + " = 2");
    }

    static void explain(ClusterSpec spec, Cidr services, Host host, Change.Builder change, Findings findings) {
        host.facts()
                .lines("advertised-unless-forwarding")
                .forEach(device ->
                        change.because(acceptRa(device) + " is not 2, so a host that forwards ignores its router"));
        if (host.facts().reading("no-ipv6").isPresent()) {
            findings.failCheck(host.target(), "its kernel has IPv6 turned off; boot it without ipv6.disable=1");
        } else if (host.facts().reading("no-service-route").isPresent()
                && spec.kubeProxy().enabled()) {
            String message = "has no route to " + services + ", so it cannot reach IPv6 Services itself;"
                    + " give it an IPv6 default route, or a route to that range";
            // Pods on the bridge do without it, but the host needs the primary family for the API's and DNS's Services.
            if (services.equals(spec.network().services()) && Membership.isNewcomer(host)) {
                findings.failCheck(host.target(), message);
            } else {
                findings.notice(host.target(), message);
            }
        }
    }

    /** In a sysctl's name, a slash stands for the dot of a VLAN device. */
    private static String acceptRa(String device) {
        return "net.ipv6.conf." + device.replace('.', '/') + ".accept_ra";
    }
}
