package dev.trueup.release;

import java.util.List;

/**
 * What differs between Kubernetes minors. The etcd and CoreDNS tags are those of each minor's first release; patches
 * move them, so kubeadm has the last word.
 */
public record Release(int minor, String etcdTag, String coreDnsTag, String pauseTag) {
    private static final List<Release> KNOWN = List.of(
            new Release(31, "3.5.15-0", "v1.11.1", "3.10"),
            new Release(32, "3.5.16-0", "v1.11.3", "3.10"),
            new Release(33, "3.5.21-0", "v1.12.0", "3.10"),
            new Release(34, "3.6.4-0", "v1.12.1", "3.10.1"),
            new Release(35, "3.6.6-0", "v1.13.1", "3.10.1"),
            new Release(36, "3.6.8-0", "v1.14.2", "3.10.2"),
            new Release(37, "3.7.0-0", "v1.14.6", "3.10.2"));

    public static Release oldest() {
        return KNOWN.getFirst();
    }

    public static Release newest() {
        return KNOWN.getLast();
    }

    /** The rules for a version; a minor newer than the table gets the newest known. */
    public static Release of(KubernetesVersion version) {
        return KNOWN.stream()
                .filter(release -> release.minor >= version.minor())
                .findFirst()
                .orElse(newest());
    }

    /** kubeadm's preflight stopped asking for conntrack in 1.32. */
    public boolean needsConntrack() {
        return minor < 32;
    }

    /** Before 1.32 kubeadm refuses --print-manifest together with --config. */
    public boolean printsAddons() {
        return minor >= 32;
    }

    /** From 1.34 the CRI socket is in instance-config.yaml instead of a kubelet flag and a Node annotation. */
    public boolean hasInstanceConfig() {
        return minor >= 34;
    }

    /** The kubelet rejects --pod-infra-container-image from 1.35. */
    public boolean hasPauseImageFlag() {
        return minor < 35;
    }

    /** From 1.35 cgroup v1 needs failCgroupV1: false and an ignored SystemVerification. */
    public boolean refusesCgroupV1() {
        return minor >= 35;
    }

    /** From 1.37 the API server reaches kubelets through a binding that the bootstrap-token phase creates. */
    public boolean bindsApiServerToKubelets() {
        return minor >= 37;
    }
}
