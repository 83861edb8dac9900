package dev.trueup.spec;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for the list of hosts. */
final class HostRules {
    private static final int DEFAULT_SSH_PORT = 22;

    private HostRules() {}

    static void check(List<HostSpec> hosts, List<Finding> findings) {
        for (int i = 0; i < hosts.size(); i++) {
            checkHost(hosts.get(i), path(i), findings);
        }
        checkControlPlanes(hosts, findings);
        checkDuplicates(hosts, findings);
    }

    static String path(int index) {
        return "hosts[" + index + "]";
    }

    /** The field that gave a host its node address. */
    static String nodeAddressField(HostSpec host, String path) {
        return path
                + (host.nodeAddresses().equals(List.of(Names.canonical(host.address()))) ? ".address" : ".nodeAddress");
    }

    private static void checkHost(HostSpec host, String path, List<Finding> findings) {
        if (!isNodeName(host.name())) {
            findings.add(Finding.error(
                    path + ".name",
                    Wording.quote(host.name())
                            + " cannot name a Node: use at most 63 lower-case letters, digits, inner hyphens and dots"
                            + Names.respelled(host.name(), HostRules::isNodeName)));
        }
        if (host.roles().isEmpty()) {
            findings.add(Finding.error(path + ".roles", "needs one or more of control-plane, worker and etcd"));
        }
        SshRules.check(host, path, findings);
        host.nodeAddresses().forEach(address -> checkNodeAddress(address, nodeAddressField(host, path), findings));
    }

    /** The name is also the value of the hostname label, hence the limit. */
    private static boolean isNodeName(String name) {
        return name.length() <= Names.MAX_LABEL && Names.isDnsName(name);
    }

    private static void checkNodeAddress(String address, String field, List<Finding> findings) {
        if (!Names.isAddress(address)) {
            findings.add(Finding.error(field, Wording.quote(address) + " is not an IPv4 address or an IPv6 one"));
        } else if (Family.of(address).unroutable().anyMatch(range -> range.contains(address))) {
            findings.add(Finding.error(field, address + " cannot be a node's address; set nodeAddress to its own"));
        } else if (address.startsWith("127.")) {
            findings.add(Finding.warning(
                    field, "Kubernetes cannot run on the loopback address " + address + "; set nodeAddress"));
        }
    }

    private static void checkControlPlanes(List<HostSpec> hosts, List<Finding> findings) {
        if (hosts.stream().noneMatch(HostSpec::isControlPlane)) {
            Stream<String> roles = IntStream.range(0, hosts.size()).mapToObj(i -> path(i) + ".roles");
            findings.add(Finding.error(
                    Stream.concat(Stream.of("hosts"), roles).toList(), "one host must have the role control-plane"));
        }
    }

    private static void checkDuplicates(List<HostSpec> hosts, List<Finding> findings) {
        Map<String, Integer> names = new HashMap<>();
        Map<String, Integer> endpoints = new HashMap<>();
        Map<String, Integer> nodeAddresses = new HashMap<>();
        for (int i = 0; i < hosts.size(); i++) {
            HostSpec host = hosts.get(i);
            Integer sameName = names.putIfAbsent(host.name(), i);
            if (sameName != null) {
                findings.add(Finding.error(
                        path(i) + ".name", Wording.quote(host.name()) + " is already the name of " + path(sameName)));
            }
            Integer sameEndpoint = endpoints.putIfAbsent(endpoint(host), i);
            Integer sameNode = null;
            for (String address : Set.copyOf(host.nodeAddresses())) {
                Integer first = nodeAddresses.putIfAbsent(address, i);
                sameNode = first == null ? sameNode : first;
            }
            if (sameEndpoint != null) {
                findings.add(Finding.error(
                        List.of(path(i) + ".address", path(i) + ".ssh.port"),
                        "the same SSH address and port as host "
                                + Wording.quote(hosts.get(sameEndpoint).name())));
            } else if (sameNode != null) {
                findings.add(Finding.error(
                        nodeAddressField(host, path(i)),
                        "the same node address as host "
                                + Wording.quote(hosts.get(sameNode).name()) + "; give each its own nodeAddress"));
            }
        }
    }

    /** One address behind different bastions is different machines. */
    private static String endpoint(HostSpec host) {
        return Stream.concat(
                        host.ssh().bastions().stream().map(hop -> endpoint(hop.address(), hop.login())),
                        Stream.of(endpoint(host.address(), host.ssh().login())))
                .collect(Collectors.joining(" "));
    }

    private static String endpoint(String address, SshLogin login) {
        return Names.canonical(address).toLowerCase(Locale.ROOT) + ":"
                + login.port().orElse(DEFAULT_SSH_PORT);
    }
}
