package dev.trueup.spec;

import java.util.List;

/** Settings passed to kubeadm as they are. */
public record KubeadmSpec(List<String> ignorePreflightErrors) {
    public KubeadmSpec {
        ignorePreflightErrors = List.copyOf(ignorePreflightErrors);
    }

    /** Whether one of kubeadm's checks is waived, by name or by "all". */
    public boolean ignores(String check) {
        return ignorePreflightErrors.stream()
                .anyMatch(name -> name.equalsIgnoreCase(check) || name.equalsIgnoreCase("all"));
    }
}
