package dev.trueup.spec;

import java.util.List;

/** Settings passed to kubeadm as they are. */
public record KubeadmSpec(List<String> ignorePreflightErrors, List<Patch> patches) {
    public KubeadmSpec {
        ignorePreflightErrors = List.copyOf(ignorePreflightErrors);
        patches = List.copyOf(patches);
    }

    /** A patch, with its target and type as kubeadm spells them. */
    public record Patch(String target, String type, Document patch) {}

    /** Whether one of kubeadm's checks is waived, by name or by "all". */
    public boolean ignores(String check) {
        return ignorePreflightErrors.stream()
                .anyMatch(name -> name.equalsIgnoreCase(check) || name.equalsIgnoreCase("all"));
    }
}
