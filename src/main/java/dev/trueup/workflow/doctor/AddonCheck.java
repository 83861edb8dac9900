package dev.trueup.workflow.doctor;

import dev.trueup.engine.Change;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.PodFact;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StaticPod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pods of kube-proxy and CoreDNS that are not ready. */
final class AddonCheck implements Check {
    static final String KUBE_PROXY = "kube-proxy";
    static final String COREDNS = "coredns";

    @Override
    public void examine(Examination seen, Casebook casebook) {
        Situation.of(seen.spec(), seen.facts()).ifPresent(situation -> {
            examine(seen, situation, KUBE_PROXY, casebook);
            examine(seen, situation, COREDNS, casebook);
        });
    }

    /** Whether a change is the fix that one of this check's findings will name. */
    static boolean isRepairedBy(Change change, Examination seen) {
        return Stream.of(KUBE_PROXY, COREDNS)
                .filter(name -> unready(seen, name).findAny().isPresent())
                .anyMatch(name -> seen.repairOf(name, Target.CLUSTER).equals(Optional.of(change)));
    }

    private static String app(String name) {
        return name.equals(COREDNS) ? "kube-dns" : name;
    }

    private static Stream<PodFact> unready(Examination seen, String name) {
        return seen.facts().api().known().stream()
                .flatMap(api -> api.podsOf(app(name)).stream())
                .filter(pod -> !pod.ready() && !pod.terminating());
    }

    private static void examine(Examination seen, Situation situation, String name, Casebook casebook) {
        Map<String, List<PodFact>> unready =
                unready(seen, name).collect(Collectors.groupingBy(PodFact::node, TreeMap::new, Collectors.toList()));
        unready.forEach((node, pods) -> {
            boolean crashes = pods.stream().anyMatch(pod -> pod.state().equals("CrashLoopBackOff"));
            boolean hasRun =
                    crashes || pods.stream().anyMatch(pod -> pod.state().equals("Running"));
            Target target = node.isEmpty() ? Target.CLUSTER : Target.host(node);
            String trouble =
                    node.isEmpty() ? " has no node to run on." : crashes ? " keeps crashing." : " is not ready.";
            Casebook.Entry entry = casebook.add("addon", target, name + trouble, seen.fixFor(name, Target.CLUSTER))
                    .evidence(pods.stream()
                            .map(pod -> pod.name() + ": " + pod.state())
                            .toList())
                    .breaks(new Piece(name, target));
            // The node's own files need no way from the API server to the kubelet.
            if (hasRun && seen.facts().hosts().containsKey(node)) {
                entry.quoting(node, Logs.ofContainer(name));
            } else {
                entry.quoting(situation.controlPlane().name(), Scripts.podLog(situation, app(name)));
            }
            if (node.isEmpty()) {
                entry.explainedBy(seen.everywhere(StaticPod.SCHEDULER));
                seen.spec().hosts().forEach(host -> entry.explainedBy(Piece.node(host.name())));
            } else {
                entry.explainedBy(Piece.beneathPods(node))
                        .explainedBy(Piece.component(name, node), Piece.component(KUBE_PROXY, node));
            }
        });
    }
}
