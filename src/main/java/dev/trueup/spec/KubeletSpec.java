package dev.trueup.spec;

import java.util.Map;

/**
 * Every node's kubelet.
 *
 * @param config fields of KubeletConfiguration, as a tree of maps, lists and scalars
 */
public record KubeletSpec(Map<String, Object> config) {
    public KubeletSpec {
        config = Trees.copyOf(config);
    }

    public boolean toleratesSwap() {
        return Boolean.FALSE.equals(config.get("failSwapOn"));
    }

    public boolean toleratesCgroupV1() {
        return Boolean.FALSE.equals(config.get("failCgroupV1"));
    }
}
