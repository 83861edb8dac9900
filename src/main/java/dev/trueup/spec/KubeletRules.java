package dev.trueup.spec;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rules for a kubelet's settings, wherever in the file they stand. */
final class KubeletRules {
    private static final Map<String, String> RESERVED_FIELDS = Map.of(
            "clusterDomain",
            "is set from network.domain; use that field",
            "staticPodPath",
            ComponentRules.SET_BY_TRUEUP,
            "registerWithTaints",
            "counts only when a Node is created; use taints",
            "containerRuntimeEndpoint",
            ComponentRules.SET_BY_TRUEUP);

    private static final Map<String, String> RESERVED_FLAGS = reservedFlags();

    private KubeletRules() {}

    static void check(KubeletSpec kubelet, String path, List<Finding> findings) {
        ComponentRules.checkKeys(
                kubelet.config(), path + ".config.", ComponentConfig.KUBELET, RESERVED_FIELDS, findings);
        if (!"systemd".equals(kubelet.config().getOrDefault("cgroupDriver", "systemd"))) {
            findings.add(Finding.error(
                    path + ".config.cgroupDriver", "must be systemd, the driver that trueup gives containerd"));
        }
        if (Boolean.FALSE.equals(kubelet.config().get("rotateCertificates"))) {
            findings.add(Finding.error(
                    path + ".config.rotateCertificates",
                    "cannot be turned off: every node would drop out when its certificate expires"));
        }
        kubelet.args().forEach((flag, value) -> {
            String field = path + ".args." + flag;
            if (!Names.isFlag(flag)) {
                findings.add(Finding.error(field, "a key is a flag's name, such as max-pods"));
            } else if (RESERVED_FLAGS.containsKey(flag)) {
                findings.add(Finding.error(field, RESERVED_FLAGS.get(flag)));
            } else if (!value.matches("[\\p{Graph}&&[^\"'\\\\$`]]*")) {
                findings.add(
                        Finding.error(
                                field,
                                "kubeadm-flags.env cannot hold spaces, quotes, \\, $ or non-ASCII text; use the kubelet's config"));
            }
        });
    }

    private static Map<String, String> reservedFlags() {
        Map<String, String> flags = new HashMap<>(Map.of(
                "hostname-override", "is set from the host's name; use that field",
                "node-ip", "is set from the host's nodeAddress; use that field",
                "cluster-domain", "is set from network.domain; use that field",
                "node-labels", "counts only when a Node is created; use labels",
                "register-with-taints", "counts only when a Node is created; use taints"));
        Stream.of(
                        "config",
                        "config-dir",
                        "kubeconfig",
                        "bootstrap-kubeconfig",
                        "root-dir",
                        "cert-dir",
                        "pod-manifest-path",
                        "container-runtime-endpoint",
                        "pod-infra-container-image",
                        "cgroup-driver",
                        "rotate-certificates")
                .forEach(flag -> flags.put(flag, ComponentRules.SET_BY_TRUEUP));
        Stream.of("healthz-port", "healthz-bind-address", "cpu-manager-policy", "memory-manager-policy")
                .forEach(flag -> flags.put(flag, "belongs in the kubelet's config, where trueup looks for it"));
        return Map.copyOf(flags);
    }
}
