package dev.trueup.parts.kubeproxy;

import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Addon;
import dev.trueup.parts.AddonPlan;
import dev.trueup.parts.EndpointMove;
import dev.trueup.parts.ProxyVariables;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.KubeProxySpec;
import java.util.List;
import java.util.Optional;

/** kube-proxy: its objects, that its pods have read them, that it works on every node, and what it leaves behind. */
public final class KubeProxyPart implements Part {
    private static final Addon ADDON = Addon.KUBE_PROXY;

    @Override
    public String name() {
        return ADDON.name();
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist
                .objects(ADDON.objects())
                .read(IpvsModules.FILE)
                .unit("kubelet")
                .unit("containerd");
        Handover.replacement(spec.kubeProxy()).ifPresent(daemonSet -> watchlist.objects(List.of(daemonSet)));
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(LeftoverRules.script("probe-proxy", spec.kubeProxy())
                .using(Script.of(Addon.class, "proxy-health"))
                .with("health_url", spec.kubeProxy().healthUrl().orElse(""))
                .with("modules", IpvsModules.of(spec.kubeProxy())));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        KubeProxySpec spec = situation.spec().kubeProxy();
        situation.nodes().forEach(host -> IpvsModules.plan(spec, host, findings));
        if (!spec.enabled()) {
            situation
                    .api()
                    .ifPresentOrElse(
                            api -> new Handover(situation, api, findings).plan(),
                            () -> findings.defer(Target.CLUSTER, name(), "the API answers", Disruption.RESTART));
            return;
        }
        EndpointMove move = EndpointMove.of(situation);
        // A kubelet that is cut off with the former endpoint would replace no pod.
        if (move.awaitsKubeProxy() && move.awaitsKubelets()) {
            findings.defer(Target.CLUSTER, name(), "every kubelet uses the endpoint", Disruption.RESTART);
            return;
        }
        boolean planned = AddonPlan.plan(
                new KubeProxyDesign(spec, ProxyVariables.of(situation)),
                situation,
                findings,
                change -> change.follows(Stage.API, Stage.ENDPOINT, IpvsModules.LOADED)
                        .provides(Addon.SERVICES_ROUTED, LeftoverRules.ABANDONED));
        situation.nodes().forEach(host -> planLeftovers(situation, host, findings));
        if (!planned) {
            ADDON.examineNodes(situation, findings, situation.api().orElseThrow(), host -> trouble(spec, host));
        }
    }

    private static void planLeftovers(Situation situation, Host host, Findings findings) {
        if (!LeftoverRules.areOn(host)) {
            return;
        }
        boolean switchesNow = situation.rendered(ADDON.source()).isPresent()
                && situation
                        .api()
                        .filter(api -> Addon.canReplacePods(situation, api, host.name()))
                        .isPresent();
        if (switchesNow) {
            LeftoverRules.plan(situation.spec().kubeProxy(), host, findings);
        } else {
            LeftoverRules.defer(host, "it runs in its new mode here", findings);
        }
    }

    /** A pod counts as ready even when kube-proxy cannot write its rules; its own endpoint knows. */
    private static Optional<String> trouble(KubeProxySpec spec, Host host) {
        return spec.healthUrl()
                .filter(_ -> !host.facts().lines("healthy").contains(ADDON.name()))
                .map(_ -> "kube-proxy runs but is not healthy");
    }
}
