package dev.trueup.spec;

import java.util.Map;

/**
 * A kubelet's settings.
 *
 * @param config fields of KubeletConfiguration, as a tree of maps, lists and scalars
 * @param args flags, without their dashes
 */
public record KubeletSpec(Map<String, Object> config, Map<String, String> args) {
    public KubeletSpec {
        config = Trees.copyOf(config);
        args = Trees.sorted(args);
    }

    public boolean toleratesSwap() {
        return turnsOff("failSwapOn", "fail-swap-on");
    }

    public boolean toleratesCgroupV1() {
        return turnsOff("failCgroupV1", "fail-cgroupv1");
    }

    KubeletSpec under(KubeletSpec top) {
        return new KubeletSpec(Trees.merge(config, top.config), Trees.overlay(args, top.args));
    }

    /** A flag wins over the configuration. */
    private boolean turnsOff(String field, String flag) {
        return args.containsKey(flag)
                ? "false".equalsIgnoreCase(args.get(flag))
                : Boolean.FALSE.equals(config.get(field));
    }
}
