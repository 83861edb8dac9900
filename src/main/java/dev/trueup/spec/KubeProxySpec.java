package dev.trueup.spec;

import java.util.Map;

/**
 * The service proxy.
 *
 * @param config fields of KubeProxyConfiguration, as a tree of maps, lists and scalars
 */
public record KubeProxySpec(Mode mode, Map<String, Object> config) {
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
