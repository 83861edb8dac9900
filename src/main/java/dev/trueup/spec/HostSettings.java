package dev.trueup.spec;

import java.util.List;
import java.util.Map;

/** What a group, or a single host, sets apart from the rest. */
public record HostSettings(KubeletSpec kubelet, NodeSpec node) {
    public static final HostSettings NONE =
            new HostSettings(new KubeletSpec(Map.of(), Map.of()), new NodeSpec(Map.of(), List.of(), Map.of()));
}
