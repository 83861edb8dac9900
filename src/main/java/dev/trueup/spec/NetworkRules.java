package dev.trueup.spec;

import java.util.List;

/** The rules for the cluster's address ranges and domain. */
final class NetworkRules {
    private static final String PODS = "network.pods";
    private static final String SERVICES = "network.services";
    private static final int NODE_PREFIX = 24;
    // kubeadm's limits: 2^16 node ranges, 2^20 Service addresses, and room for the DNS Service's tenth address.
    private static final int WIDEST_PODS = 8;
    private static final int WIDEST_SERVICES = 12;
    private static final int NARROWEST_SERVICES = 28;

    private NetworkRules() {}

    static void check(NetworkSpec network, List<HostSpec> hosts, List<Finding> findings) {
        checkPods(network.pods(), hosts.size(), findings);
        int servicePrefix = network.services().prefixLength();
        if (servicePrefix < WIDEST_SERVICES || servicePrefix > NARROWEST_SERVICES) {
            findings.add(Finding.error(
                    SERVICES,
                    "kubeadm accepts a Service range from /%d to /%d, not /%d"
                            .formatted(WIDEST_SERVICES, NARROWEST_SERVICES, servicePrefix)));
        }
        if (network.pods().overlaps(network.services())) {
            findings.add(Finding.error(
                    List.of(PODS, SERVICES),
                    "the pod range %s overlaps the Service range %s".formatted(network.pods(), network.services())));
        }
        checkHoldsNoNode(network.pods(), PODS, hosts, findings);
        checkHoldsNoNode(network.services(), SERVICES, hosts, findings);
        if (!Names.isDnsName(network.domain())) {
            findings.add(Finding.error(
                    "network.domain",
                    Wording.quote(network.domain()) + " is not a lower-case DNS name"
                            + Names.respelled(network.domain(), Names::isDnsName)));
        }
    }

    private static void checkPods(Cidr pods, int hosts, List<Finding> findings) {
        int room = pods.prefixLength() > NODE_PREFIX ? 0 : 1 << (NODE_PREFIX - pods.prefixLength());
        if (pods.prefixLength() < WIDEST_PODS) {
            findings.add(Finding.error(PODS, "kubeadm accepts no pod range wider than /" + WIDEST_PODS));
        } else if (room < hosts) {
            findings.add(Finding.error(
                    PODS, "each host needs a /24, and %s has room for %d of the %d".formatted(pods, room, hosts)));
        }
    }

    private static void checkHoldsNoNode(Cidr range, String field, List<HostSpec> hosts, List<Finding> findings) {
        for (int i = 0; i < hosts.size(); i++) {
            HostSpec host = hosts.get(i);
            if (host.nodeAddress().filter(Names::isIpv4).filter(range::contains).isPresent()) {
                findings.add(Finding.error(
                        List.of(field, HostRules.nodeAddressField(host, HostRules.path(i))),
                        "%s contains %s, the address of host %s; set %s to another range"
                                .formatted(range, host.nodeAddress().get(), Wording.quote(host.name()), field)));
                return;
            }
        }
    }
}
