package dev.trueup.workflow.upgrade;

import dev.trueup.artifacts.ArtifactException;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.parts.Versions;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The stops of an upgrade. The control plane stops at every minor; nodes move once, at the end, unless their kubelets
 * would fall further behind than Kubernetes allows.
 *
 * @param stops none if the upgrade cannot go on in this run
 * @param remarks why not, and what is left out
 */
public record Route(List<Stop> stops, Plan remarks) {
    private static final int MOST_MINORS_BEHIND = 3;

    /** A version that the nodes come to, or else the control plane. */
    public record Stop(KubernetesVersion version, boolean nodes) {}

    /** The way from what runs. {@code newestPatch} answers for a minor, or throws {@link ArtifactException}. */
    static Route of(Situation situation, Scope scope, IntFunction<KubernetesVersion> newestPatch) {
        Findings findings = new Findings();
        List<Stop> stops = List.of();
        KubernetesVersion start = Start.version(situation);
        refusePartialControlPlane(situation, scope, start, findings);
        if (mayGoOn(situation, scope, findings)) {
            try {
                stops = stops(situation, scope, start, hops(situation.spec(), start, newestPatch), findings);
            } catch (ArtifactException e) {
                findings.failCheck(
                        Target.CLUSTER,
                        "the versions on the way are unknown; list one of each minor in upgrade.via (" + e.getMessage()
                                + ")");
            }
        }
        return new Route(stops, findings.toPlan(Map.of()));
    }

    /** The versions that the control plane goes to. */
    List<KubernetesVersion> hops() {
        return stops.stream().filter(stop -> !stop.nodes()).map(Stop::version).toList();
    }

    private static void refusePartialControlPlane(
            Situation situation, Scope scope, KubernetesVersion start, Findings findings) {
        ClusterSpec spec = situation.spec();
        List<String> outside = spec.hosts().stream()
                .filter(host -> spec.keepsCluster(host) && !scope.covers(Target.host(host.name())))
                .map(HostSpec::name)
                .toList();
        if (!outside.isEmpty() && (!start.equals(spec.kubernetes()) || Versions.isControlPlaneBehind(situation))) {
            findings.refuse(
                    Target.CLUSTER,
                    "the control plane goes to %s first, and as a whole; add %s to --limit"
                            .formatted(spec.kubernetes(), String.join(",", outside)));
        }
    }

    private static boolean mayGoOn(Situation situation, Scope scope, Findings findings) {
        if (!scope.parts().isEmpty()) {
            findings.defer(Target.CLUSTER, "the change of versions", "a run without --only", Disruption.NONE);
            return false;
        }
        situation.silentKeepers().stream()
                .map(keeper -> Target.host(keeper.name()))
                .filter(keeper -> !scope.covers(keeper))
                .forEach(keeper -> findings.failAccess(keeper, "no host is upgraded while this one cannot be reached"));
        List<String> silent = situation.facts().silent().keySet().stream()
                .filter(name -> scope.covers(Target.host(name)))
                .sorted()
                .toList();
        if (!silent.isEmpty()) {
            findings.defer(
                    Target.CLUSTER,
                    "the change of versions",
                    String.join(", ", silent) + " can be reached, or --limit leaves such a worker out",
                    Disruption.NONE);
        }
        return silent.isEmpty();
    }

    private static List<KubernetesVersion> hops(
            ClusterSpec spec, KubernetesVersion start, IntFunction<KubernetesVersion> newestPatch) {
        if (start.equals(spec.kubernetes())) {
            return List.of();
        }
        NavigableSet<KubernetesVersion> hops =
                spec.upgrade().via().stream().filter(start::isBefore).collect(Collectors.toCollection(TreeSet::new));
        IntStream.range(start.minor() + 1, spec.kubernetes().minor())
                .filter(minor -> spec.upgrade().via().stream().noneMatch(version -> version.minor() == minor))
                .mapToObj(newestPatch)
                .forEach(hops::add);
        hops.add(spec.kubernetes());
        return List.copyOf(hops);
    }

    private static List<Stop> stops(
            Situation situation,
            Scope scope,
            KubernetesVersion start,
            List<KubernetesVersion> hops,
            Findings findings) {
        KubernetesVersion wanted = situation.spec().kubernetes();
        Map<String, KubernetesVersion> moving = Start.held(situation, host -> scope.covers(host.target()));
        examineOthers(situation, moving.keySet(), findings);
        int oldest = moving.values().stream()
                .mapToInt(KubernetesVersion::minor)
                .min()
                .orElse(start.minor());
        List<Stop> stops = new ArrayList<>();
        KubernetesVersion reached = start;
        for (KubernetesVersion hop : hops) {
            if (hop.minor() - oldest > MOST_MINORS_BEHIND) {
                stops.add(new Stop(reached, true));
                oldest = reached.minor();
            }
            stops.add(new Stop(hop, false));
            reached = hop;
        }
        stops.add(new Stop(wanted, true));
        return stops;
    }

    /** The Nodes that --limit leaves out, and those that the file does not list. */
    private static void examineOthers(Situation situation, Set<String> moving, Findings findings) {
        KubernetesVersion wanted = situation.spec().kubernetes();
        situation.api().stream()
                .flatMap(api -> api.nodes().values().stream())
                .filter(node -> !moving.contains(node.name()))
                .forEach(node -> KubernetesVersion.parse(node.kubeletVersion())
                        .filter(version -> !version.equals(wanted))
                        .ifPresent(version -> {
                            Target target = Target.host(node.name());
                            if (wanted.minor() - version.minor() > MOST_MINORS_BEHIND) {
                                findings.refuse(
                                        target,
                                        "its kubelet would stay at %s, more than three minors behind %s; upgrade it first"
                                                .formatted(version, wanted));
                            } else {
                                findings.notice(target, "this run does not upgrade its kubelet, which is " + version);
                            }
                        }));
    }
}
