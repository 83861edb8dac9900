package dev.trueup.spec;

import java.util.Map;
import java.util.Optional;

/**
 * The service proxy.
 *
 * @param config fields of KubeProxyConfiguration, as a tree of maps, lists and scalars
 * @param replacement NAMESPACE/NAME of the DaemonSet that takes over from a disabled kube-proxy, or "none"
 */
public record KubeProxySpec(Mode mode, Map<String, Object> config, Optional<String> replacement) {
    public KubeProxySpec {
        config = Trees.copyOf(config);
    }

    /** How Services are routed, if kube-proxy does it at all. */
    public enum Mode {
        IPTABLES,
        NFTABLES,
        IPVS,
        DISABLED
    }

    public boolean enabled() {
        return mode != Mode.DISABLED;
    }
}
