package dev.trueup.lab;

import dev.trueup.spec.Role;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What kind of host to make.
 *
 * @param roles its roles in the lab's cluster file; none for a bastion
 */
public record HostOptions(String name, String hostname, Set<Role> roles, Set<Trait> traits) {
    /** How a host differs from the ordinary. */
    public enum Trait {
        /** Has no containerd, runc or CNI plugins. */
        BLANK,
        /** Also has an address in 10.78.0.0/24, and its default route there. */
        SECOND_NETWORK,
        /** Also has an address in fd77::/64, and an IPv6 default route. */
        IPV6,
        /** Takes connections from other hosts, but none from the lab's own namespace, where trueup runs. */
        BEHIND_BASTION
    }

    public HostOptions {
        Lab.requirePlainName(name);
        roles = Set.copyOf(roles);
        traits = Set.copyOf(traits);
    }

    public static HostOptions controlPlane(String name) {
        return new HostOptions(name, name, Set.of(Role.CONTROL_PLANE), Set.of());
    }

    public static HostOptions worker(String name) {
        return new HostOptions(name, name, Set.of(Role.WORKER), Set.of());
    }

    public static HostOptions etcd(String name) {
        return new HostOptions(name, name, Set.of(Role.ETCD), Set.of());
    }

    /** A host outside the cluster, which accepts only {@link Lab#bastionKey()}. */
    public static HostOptions bastion(String name) {
        return new HostOptions(name, name, Set.of(), Set.of());
    }

    public HostOptions with(Trait... more) {
        Set<Trait> all = Stream.concat(traits.stream(), Stream.of(more)).collect(Collectors.toSet());
        return new HostOptions(name, hostname, roles, all);
    }

    public HostOptions withHostname(String other) {
        return new HostOptions(name, other, roles, traits);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    boolean actsAsBastion() {
        return roles.isEmpty();
    }
}
