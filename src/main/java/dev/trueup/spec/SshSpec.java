package dev.trueup.spec;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How to reach a host and become root on it.
 *
 * @param bastions the hops before the host, outermost first
 * @param config an ssh_config to read instead of the user's
 */
public record SshSpec(SshLogin login, Optional<Secret> becomePassword, List<Bastion> bastions, Optional<Path> config) {
    public SshSpec {
        bastions = List.copyOf(bastions);
    }

    /** A hop on the way to a host. */
    public record Bastion(String address, SshLogin login) {}
}
