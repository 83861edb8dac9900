package dev.trueup.spec;

import java.util.List;
import java.util.Optional;

/** The rules for the cluster's address ranges and domain, and for the hosts' addresses beside them. */
final class NetworkRules {
    private static final String PODS = "network.pods";
    private static final String SERVICES = "network.services";
    // kubeadm's limits: 2^20 Service addresses, and room for the DNS Service's tenth.
    private static final int MOST_SERVICE_BITS = 20;
    private static final int FEWEST_SERVICE_BITS = 4;

    private NetworkRules() {}

    static void check(ClusterSpec spec, List<Finding> findings) {
        NetworkSpec network = spec.network();
        PodRangeRules.check(spec, findings);
        network.serviceRanges().forEach(range -> checkServices(range, network.podRanges(), findings));
        network.podRanges().forEach(range -> checkIsFree(range, PODS, spec.hosts(), findings));
        network.serviceRanges().forEach(range -> checkIsFree(range, SERVICES, spec.hosts(), findings));
        List<Family> families = network.podRanges().stream().map(Family::of).toList();
        List<Family> ofServices =
                network.serviceRanges().stream().map(Family::of).toList();
        if (families.equals(ofServices)) {
            for (int i = 0; i < spec.hosts().size(); i++) {
                checkFamilies(spec.hosts().get(i), HostRules.path(i), families, findings);
            }
        } else {
            findings.add(Finding.error(
                    List.of(PODS, SERVICES),
                    "the pod ranges are %s and the Service ranges %s; give both the same families in the same order"
                            .formatted(families, ofServices)));
        }
        if (!Names.isDnsName(network.domain())) {
            findings.add(Finding.error(
                    "network.domain",
                    Wording.quote(network.domain()) + " is not a lower-case DNS name"
                            + Names.respelled(network.domain(), Names::isDnsName)));
        }
    }

    private static void checkServices(Cidr services, List<Cidr> podRanges, List<Finding> findings) {
        int widest = Family.of(services).bits() - MOST_SERVICE_BITS;
        int narrowest = Family.of(services).bits() - FEWEST_SERVICE_BITS;
        if (services.prefixLength() < widest || services.prefixLength() > narrowest) {
            findings.add(Finding.error(
                    SERVICES,
                    "kubeadm accepts a Service range from /%d to /%d, not /%d"
                            .formatted(widest, narrowest, services.prefixLength())));
        }
        podRanges.stream()
                .filter(services::overlaps)
                .forEach(pods -> findings.add(Finding.error(
                        List.of(PODS, SERVICES),
                        "the pod range %s overlaps the Service range %s".formatted(pods, services))));
    }

    private static void checkIsFree(Cidr range, String field, List<HostSpec> hosts, List<Finding> findings) {
        // Not for IPv4, where clusters do run on reserved ranges such as 240.0.0.0/4.
        if (range.isIpv6() && Family.IPV6.unroutable().anyMatch(range::overlaps)) {
            findings.add(Finding.error(
                    field, range + " is not routed between hosts; take a range from fd00::/8, or a global one"));
            return;
        }
        for (int i = 0; i < hosts.size(); i++) {
            HostSpec host = hosts.get(i);
            Optional<String> inside = host.nodeAddresses().stream()
                    .filter(Names::isAddress)
                    .filter(range::contains)
                    .findFirst();
            if (inside.isPresent()) {
                findings.add(Finding.error(
                        List.of(field, HostRules.nodeAddressField(host, HostRules.path(i))),
                        "%s contains %s, the address of host %s; set %s to another range"
                                .formatted(range, inside.get(), Wording.quote(host.name()), field)));
                return;
            }
        }
    }

    private static void checkFamilies(HostSpec host, String path, List<Family> families, List<Finding> findings) {
        List<Family> own = host.nodeAddresses().stream().map(Family::of).toList();
        boolean leftToTheConnection = own.isEmpty() && families.size() == 1 && !Names.isAddress(host.address());
        if (own.equals(families)
                || leftToTheConnection
                || !host.nodeAddresses().stream().allMatch(Names::isAddress)) {
            return;
        }
        String message;
        if (families.size() > 1) {
            message = "a host of a dual-stack cluster needs a nodeAddress with one IPv4 and one IPv6 address";
        } else if (own.isEmpty()) {
            message = "a host that is reached over %s needs an %s nodeAddress"
                    .formatted(Family.of(host.address()), families.getFirst());
        } else {
            message =
                    "must be one %s address, since the ranges of network are %1$s only".formatted(families.getFirst());
        }
        findings.add(Finding.error(List.of(path + ".nodeAddress", path + ".address"), message));
    }
}
