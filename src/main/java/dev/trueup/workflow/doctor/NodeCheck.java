package dev.trueup.workflow.doctor;

import dev.trueup.engine.Target;
import dev.trueup.facts.NodeFact;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.Map;

/** The conditions of the hosts' Nodes. */
final class NodeCheck implements Check {
    private static final String NAME = "node";

    /** The conditions that are bad when true, with their fixes. Others' conditions may mean either. */
    private static final Map<String, String> ILLS = Map.of(
            "DiskPressure", "Free space or inodes under /var/lib; until then the kubelet evicts pods.",
            "MemoryPressure", "Move pods away or add memory; until then the kubelet evicts pods.",
            "PIDPressure", "Find the pod that starts too many processes, and set kubelet.config.podPidsLimit.",
            "NetworkUnavailable", "See the log of the pod network's agent, or of the cloud's route controller.");

    @Override
    public void examine(Examination seen, Casebook casebook) {
        seen.facts()
                .api()
                .known()
                .ifPresent(api -> seen.spec().hosts().stream()
                        .flatMap(host -> api.node(host.name()).stream())
                        .forEach(node -> examine(seen, node, casebook)));
    }

    private static void examine(Examination seen, NodeFact node, Casebook casebook) {
        String host = node.name();
        for (NodeFact.Condition condition : node.conditions()) {
            String fix = ILLS.get(condition.type());
            if (fix != null && condition.status().equals("True")) {
                Casebook.Entry entry = casebook.add(
                                NAME, Target.host(host), "The Node reports " + condition.type() + ".", fix)
                        .evidence(describe(condition))
                        .breaks(Piece.node(host));
                if (condition.type().equals("DiskPressure")) {
                    entry.explainedBy(Piece.room(host));
                }
            }
        }
        if (node.ready()) {
            return;
        }
        Casebook.Entry entry = casebook.add(NAME, Target.host(host), "The Node is not Ready.", fix(seen.spec(), node))
                .evidence(node.conditions().stream()
                        .filter(condition -> condition.type().equals("Ready"))
                        .map(NodeCheck::describe)
                        .toList())
                .explainedBy(Piece.beneathPods(host))
                .explainedBy(seen.everywhere(StaticPod.ETCD))
                .breaks(Piece.node(host));
        if (lacksNetwork(node) && seen.spec().network().plugin() != NetworkSpec.Plugin.NONE) {
            entry.explainedBy(Piece.settings(Target.host(host)));
        }
        if (seen.facts().hosts().containsKey(host)) {
            entry.quoting(host, Scripts.unitLog("kubelet"));
        }
    }

    private static boolean lacksNetwork(NodeFact node) {
        return node.readyMessage().contains("network not ready");
    }

    private static String fix(ClusterSpec spec, NodeFact node) {
        if (!lacksNetwork(node)) {
            return "Remove the cause that the condition or the kubelet's last lines name, and run trueup apply.";
        }
        return spec.network().plugin() == NetworkSpec.Plugin.NONE
                ? "Install a pod network, or repair the one that you installed; the cluster file asks for none."
                : "Run trueup apply, which puts the pod network's configuration in place.";
    }

    private static String describe(NodeFact.Condition condition) {
        return "%s is %s (%s): %s"
                .formatted(condition.type(), condition.status(), condition.reason(), condition.message());
    }
}
