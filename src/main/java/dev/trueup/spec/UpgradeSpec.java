package dev.trueup.spec;

import dev.trueup.release.KubernetesVersion;
import java.util.List;

/**
 * How the control plane gets to the file's version.
 *
 * @param via the versions on the way; those that the cluster has passed are ignored
 */
public record UpgradeSpec(List<KubernetesVersion> via) {
    public UpgradeSpec {
        via = List.copyOf(via);
    }

    void check(ClusterSpec spec, List<Finding> findings) {
        for (int i = 0; i < via.size(); i++) {
            KubernetesVersion version = via.get(i);
            String field = "upgrade.via[" + i + "]";
            if (!version.isBefore(spec.kubernetes())) {
                findings.add(Finding.error(field, version + " is not older than kubernetes: " + spec.kubernetes()));
            } else if (i > 0 && !via.get(i - 1).isBefore(version)) {
                findings.add(Finding.error(field, version + " is not newer than the one before it"));
            }
        }
    }
}
