package dev.trueup.workflow.upgrade;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Programs;
import dev.trueup.parts.Staged;
import dev.trueup.parts.Versions;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.turns.TurnsPart;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.function.Predicate;

/** Where an upgrade stands, read from the versions that run. */
public final class Start {
    private Start() {}

    /** Whether anything that runs has another version than the file gives it. */
    public static boolean isElsewhere(Situation situation) {
        return Versions.ofControlPlane(situation).stream()
                        .anyMatch(version -> !version.equals(situation.spec().kubernetes()))
                || situation.hosts().stream()
                        .anyMatch(host -> !TurnsPart.dueOn(situation, host).isEmpty());
    }

    /** The file with the versions that the cluster has, or is half-way to. */
    public static ClusterSpec spec(Situation situation) {
        return situation.spec().at(version(situation), held(situation, _ -> true));
    }

    /** The kubelets' versions on the members that are to stay as they are. */
    public static Map<String, KubernetesVersion> held(Situation situation, Predicate<Host> stays) {
        Map<String, KubernetesVersion> held = new HashMap<>();
        situation.hosts().stream()
                .filter(stays)
                .forEach(host -> Versions.ofKubelet(situation, host)
                        .map(running -> inItsTurn(situation, host).orElse(running))
                        .ifPresent(version -> held.put(host.name(), version)));
        return held;
    }

    /**
     * A host that was left drained goes forward: to the file's version where the control plane allows, so that a kubelet
     * which failed there can be corrected, and otherwise to the program that it has got.
     */
    private static Optional<KubernetesVersion> inItsTurn(Situation situation, Host host) {
        if (!host.facts().has(Intents.DRAINED)) {
            return Optional.empty();
        }
        KubernetesVersion wanted = situation.spec().kubernetes();
        List<Integer> minors = Versions.ofControlPlane(situation).stream()
                .map(KubernetesVersion::minor)
                .distinct()
                .toList();
        boolean stillEmpty = Nodes.of(situation, host).map(NodeFact::cordoned).orElse(true);
        return stillEmpty && minors.equals(List.of(wanted.minor()))
                ? Optional.of(wanted)
                : Programs.version(host, "kubelet");
    }

    static KubernetesVersion version(Situation situation) {
        KubernetesVersion wanted = situation.spec().kubernetes();
        NavigableSet<KubernetesVersion> running = Versions.ofControlPlane(situation);
        if (running.isEmpty()) {
            return wanted;
        }
        KubernetesVersion newest = running.getLast();
        // The first is refused when it is planned; the second is a return to an earlier patch, and under way.
        if (newest.minor() > wanted.minor() || (newest.minor() == wanted.minor() && running.contains(wanted))) {
            return wanted;
        }
        // A hop begins with kubeadm and etcd, which the manifests above do not show.
        return situation.hosts().stream()
                .filter(host -> situation.spec().keepsCluster(host.spec()) && running.size() == 1)
                .flatMap(host ->
                        Programs.version(host, "kubeadm")
                                .filter(version -> Staged.has(host, version, "kubeadm"))
                                .stream())
                .filter(version ->
                        newest.isBefore(version) && !wanted.isBefore(version) && version.minor() <= newest.minor() + 1)
                .max(Comparator.naturalOrder())
                .orElse(newest);
    }
}
