package dev.trueup.parts.kubelet;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Services;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Refuses the changes that restarting a member's kubelet would not carry out. */
final class KubeletLimits {
    /** Settings that running pods depend on, with the kubelet's defaults. */
    private static final Map<String, String> NEED_A_DRAIN = new TreeMap<>(
            Map.of("cgroupDriver", "cgroupfs", "cpuManagerPolicy", "none", "memoryManagerPolicy", "None"));

    private KubeletLimits() {}

    static void refuseChanges(Host host, JsonNode wanted, Findings findings) {
        if (Membership.hasSeenApi(host)) {
            refuseUndrained(host, wanted, findings);
        }
    }

    private static void refuseUndrained(Host host, JsonNode wanted, Findings findings) {
        HostFacts facts = host.facts();
        JsonNode present = Yaml.read(facts.text(KubeletFiles.CONFIG).orElse(""));
        boolean inForce = present.has("kind")
                && facts.lines("healthy").contains(KubeletPart.UNIT)
                && Services.staleness(facts, KubeletPart.UNIT, List.of(KubeletFiles.CONFIG))
                        .isEmpty();
        NEED_A_DRAIN.forEach((key, fallback) -> {
            String now = present.path(key).asString(fallback);
            if (inForce && !now.equals(wanted.path(key).asString(fallback))) {
                // A check, not a refusal, so that --limit can take the nodes through one by one.
                findings.failCheck(
                        host.target(),
                        "its kubelet runs with " + key + ": " + now
                                + ", and changing that needs a drain; drain the node,"
                                + " stop its kubelet, remove /var/lib/kubelet/*_manager_state, and apply with --limit "
                                + host.name());
            }
        });
    }
}
