package dev.trueup.spec;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One machine of the cluster.
 *
 * @param name the Node's name; the machine's own hostname is left alone
 * @param address where SSH connects: an IP, a DNS name or an alias of ssh_config
 * @param nodeAddresses those inside the cluster, the primary family's first; none when {@code address} is a name, whose
 *     IP only the connection can tell
 * @param groups the names of those whose settings it takes
 * @param ssh the file's SSH settings with this host's own on top
 */
public record HostSpec(
        String name,
        String address,
        List<String> nodeAddresses,
        Set<Role> roles,
        SshSpec ssh,
        List<String> groups,
        HostSettings own) {
    public HostSpec {
        nodeAddresses = List.copyOf(nodeAddresses);
        roles = Set.copyOf(roles);
        groups = List.copyOf(groups);
    }

    public Optional<String> nodeAddress() {
        return nodeAddresses.stream().findFirst();
    }

    /** That of a dual-stack cluster's other family. */
    public Optional<String> secondAddress() {
        return nodeAddresses.stream().skip(1).findFirst();
    }

    public boolean isControlPlane() {
        return roles.contains(Role.CONTROL_PLANE);
    }

    public boolean isWorker() {
        return roles.contains(Role.WORKER);
    }

    /** A host that only runs etcd has no Node. */
    public boolean isNode() {
        return isControlPlane() || isWorker();
    }
}
