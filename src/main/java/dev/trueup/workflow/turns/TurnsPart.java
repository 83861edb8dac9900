package dev.trueup.workflow.turns;

import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Addon;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Stage;
import dev.trueup.parts.Versions;
import dev.trueup.parts.containerd.ContainerdPart;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drains the members whose kubelet or runtime changes its version, and returns hosts that an earlier run left out. */
public final class TurnsPart implements Part {
    @Override
    public String name() {
        return "nodes";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.stat(Intents.OUT_OF_SERVICE, Intents.DRAINED);
    }

    /** What is due to change on a host, as "kubelet 1.34.3" and the like. */
    public static List<String> dueOn(Situation situation, Host host) {
        if (Versions.ofKubelet(situation, host).isEmpty()) {
            return List.of();
        }
        return Stream.concat(
                        Stream.of("kubelet " + situation.spec().kubernetes())
                                .filter(_ -> Versions.isKubeletDue(situation, host)),
                        ContainerdPart.replacements(situation.spec(), host).stream()
                                .map(artifact -> artifact.name() + " " + artifact.version()))
                .toList();
    }

    /** What a turn does to a host. */
    public static Disruption disruption(ClusterSpec spec, Host host) {
        return Turn.disruption(spec, host);
    }

    /** The user's commands that a turn runs. */
    public static List<String> hooks(ClusterSpec spec) {
        return Stream.of(spec.hooks().beforeDrain(), spec.hooks().afterDrain())
                .flatMap(hook -> Hooks.describe(hook).stream())
                .toList();
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Map<Boolean, List<Host>> due = situation.hosts().stream()
                .collect(Collectors.partitioningBy(
                        host -> !dueOn(situation, host).isEmpty()));
        due.getOrDefault(false, List.of()).stream()
                .filter(host -> host.facts().has(Intents.OUT_OF_SERVICE))
                .forEach(host -> planReturn(situation, host, findings));
        List<Host> hosts = due.getOrDefault(true, List.of());
        if (!hosts.isEmpty() && isCalm(situation, findings)) {
            Batches.plan(
                    situation,
                    hosts,
                    (host, turn, takeOut) -> {
                        takeOut.because("it gets " + String.join(", ", dueOn(situation, host)));
                        turn.stepDown().forEach(takeOut::then);
                        return List.of(Stage.program(host, "kubelet"), Stage.runtime(host), Stage.kubelet(host));
                    },
                    findings);
        }
    }

    /** An upgrade repairs the cluster before its turns, so what is down now has gone down since. */
    private static boolean isCalm(Situation situation, Findings findings) {
        ClusterSpec spec = situation.spec();
        Optional<String> trouble = situation.hosts().stream()
                // What --limit leaves out is held, or has not joined.
                .filter(host -> Versions.ofKubelet(situation, host).isPresent()
                        && (spec.keepsCluster(host.spec()) || !spec.holds(host.spec())))
                .filter(host -> !host.facts().unit("kubelet").active()
                        || !host.facts().unit("containerd").active())
                .findFirst()
                .map(host -> "the kubelet or containerd of " + host.name() + " is down")
                .or(() -> Optional.of("the API cannot be asked")
                        .filter(_ -> situation.api().isEmpty()));
        trouble.ifPresent(
                what -> findings.refuse(Target.CLUSTER, "no host is drained while " + what + "; run apply again"));
        return trouble.isEmpty();
    }

    private static void planReturn(Situation situation, Host host, Findings findings) {
        if (situation.api().isEmpty()
                || (host.spec().isNode() && Nodes.of(situation, host).isEmpty())) {
            findings.defer(host.target(), "its return to service", "the API shows its Node", Disruption.NONE);
            return;
        }
        findings.change(new Turn(Etcd.of(situation), host)
                .giveBack("a run that did not finish took it out")
                .follows(
                        Stage.API,
                        Stage.STORAGE,
                        Stage.JOINABLE,
                        Addon.SERVICES_ROUTED,
                        Stage.runtime(host),
                        Stage.kubelet(host)));
    }
}
