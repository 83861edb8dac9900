package dev.trueup.release;

import java.util.Optional;

/** Which containerd a kubelet works with. */
public final class ContainerdVersions {
    private static final int FIRST_MINOR_THAT_NEEDS_2 = 38;

    private ContainerdVersions() {}

    /** The oldest release that will do, if the given one does not. */
    public static Optional<String> neededInsteadOf(String containerd, KubernetesVersion kubelet) {
        if (containerd.startsWith("1.") && kubelet.minor() >= FIRST_MINOR_THAT_NEEDS_2) {
            return Optional.of("2.0");
        }
        // The first with version 1 of the runtime interface.
        return Optional.of("1.6").filter(_ -> containerd.matches("1\\.[0-5]\\..*"));
    }
}
