package dev.trueup.spec;

import java.util.Optional;
import java.util.Set;

/**
 * One machine of the cluster.
 *
 * @param name the Node's name; the machine's own hostname is left alone
 * @param address where SSH connects: an IP, a DNS name or an alias of ssh_config
 * @param nodeAddress the IPv4 address inside the cluster; empty when {@code address} is a name, whose IP only the
 *     connection can tell
 * @param ssh the file's SSH settings with this host's own on top
 */
public record HostSpec(String name, String address, Optional<String> nodeAddress, Set<Role> roles, SshSpec ssh) {
    public HostSpec {
        roles = Set.copyOf(roles);
    }

    public boolean isControlPlane() {
        return roles.contains(Role.CONTROL_PLANE);
    }

    public boolean isWorker() {
        return roles.contains(Role.WORKER);
    }
}
