package dev.trueup.spec;

import java.util.Optional;

/**
 * Choices about the hosts' operating system.
 *
 * @param caBundle in PEM
 */
public record OsSpec(Selinux selinux, Optional<String> caBundle) {
    /** What to do with a host that enforces SELinux. */
    public enum Selinux {
        PERMISSIVE,
        KEEP
    }
}
