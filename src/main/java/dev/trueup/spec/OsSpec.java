package dev.trueup.spec;

/** Choices about the hosts' operating system. */
public record OsSpec(Selinux selinux) {
    /** What to do with a host that enforces SELinux. */
    public enum Selinux {
        PERMISSIVE,
        KEEP
    }
}
