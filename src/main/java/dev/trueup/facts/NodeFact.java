package dev.trueup.facts;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Node object.
 *
 * @param internalIps one for each address family, the primary first
 * @param podRanges likewise; none until the controller manager has handed them out
 */
public record NodeFact(
        String name,
        String machineId,
        String kubeletVersion,
        List<String> internalIps,
        List<String> podRanges,
        List<Condition> conditions,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<NodeTaint> taints) {

    public static final String CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane";

    /** One entry of the Node's status; {@code status} is True, False or Unknown. */
    public record Condition(String type, String status, String reason, String message) {}

    /** A taint as the API spells it; the value may be empty. */
    public record NodeTaint(String key, String value, String effect) {
        /** What a Node can bear only once. */
        public String identity() {
            return key + ":" + effect;
        }

        @Override
        public String toString() {
            return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
        }
    }

    public Optional<String> internalIp() {
        return internalIps.stream().findFirst();
    }

    public boolean ready() {
        return readiness().filter(ready -> ready.status().equals("True")).isPresent();
    }

    /** Judged by the taint with which Kubernetes follows a cordon. */
    public boolean cordoned() {
        return taints.stream().anyMatch(taint -> taint.key().equals("node.kubernetes.io/unschedulable"));
    }

    public boolean isControlPlane() {
        return labels.containsKey(CONTROL_PLANE_LABEL);
    }

    /** The kubelet's word on the Ready condition. */
    public String readyMessage() {
        return readiness().map(Condition::message).orElse("");
    }

    private Optional<Condition> readiness() {
        return conditions.stream()
                .filter(condition -> condition.type().equals("Ready"))
                .findFirst();
    }
}
