package dev.trueup.spec;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The service proxy.
 *
 * @param config fields of KubeProxyConfiguration, as a tree of maps, lists and scalars
 * @param replacement NAMESPACE/NAME of the DaemonSet that takes over from a disabled kube-proxy, or "none"
 */
public record KubeProxySpec(Mode mode, Map<String, Object> config, Optional<String> replacement) {
    public static final String NO_REPLACEMENT = "none";

    private static final int HEALTH_PORT = 10256;
    private static final Pattern ON_LOOPBACK =
            Pattern.compile("(?:0\\.0\\.0\\.0|127\\.0\\.0\\.1|::|\\[::]|)(?::(\\d{1,5}))?");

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

    /** The port of its health endpoint; empty if that does not listen on 127.0.0.1. */
    public Optional<Integer> healthPort() {
        Matcher address = ON_LOOPBACK.matcher(String.valueOf(config.getOrDefault("healthzBindAddress", "")));
        if (!enabled() || !address.matches()) {
            return Optional.empty();
        }
        return Optional.of(address.group(1) == null ? HEALTH_PORT : Integer.parseInt(address.group(1)));
    }

    public Optional<String> healthUrl() {
        return healthPort().map(port -> "http://127.0.0.1:" + port + "/healthz");
    }

    public String ipvsScheduler() {
        return config.get("ipvs") instanceof Map<?, ?> ipvs
                        && ipvs.get("scheduler") instanceof String name
                        && !name.isEmpty()
                ? name
                : "rr";
    }
}
