package dev.trueup.parts.kubeproxy;

import dev.trueup.engine.Await;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.KubeProxySpec;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** kube-proxy: its objects, that its pods have read them, and that it works on every node. */
public final class KubeProxyPart implements Part {
    private static final String NAME = "kube-proxy";
    private static final String HEALTH_URL = "http://127.0.0.1:10256/healthz";
    private static final Duration STARTUP = Duration.ofMinutes(2);
    private static final ObjectRef CONFIG = ObjectRef.system("ConfigMap", NAME);
    private static final ObjectRef DAEMON_SET = ObjectRef.system("DaemonSet", NAME);
    private static final Addon ADDON = new Addon(
            NAME,
            NAME,
            List.of(
                    ObjectRef.system("ServiceAccount", NAME),
                    ObjectRef.clusterWide("ClusterRoleBinding", "kubeadm:node-proxier"),
                    ObjectRef.system("Role", NAME),
                    ObjectRef.system("RoleBinding", NAME),
                    CONFIG,
                    DAEMON_SET));

    @Override
    public String name() {
        return "kube-proxy";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.objects(ADDON.objects());
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return asksHealth(spec) ? Optional.of(Scripts.healthProbe(List.of(NAME + " " + HEALTH_URL))) : Optional.empty();
    }

    /** A pod counts as ready even when kube-proxy cannot reach the API or write its rules; its own endpoint knows. */
    private static boolean asksHealth(ClusterSpec spec) {
        return spec.kubeProxy().enabled()
                && Collections.disjoint(
                        spec.kubeProxy().config().keySet(), Set.of("healthzBindAddress", "bindAddress"));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        situation.api().ifPresent(api -> refuseLeftoverRules(situation.spec(), api, findings));
        if (!situation.spec().kubeProxy().enabled() || ADDON.plan(situation, findings, (_, _) -> {}, "")) {
            return;
        }
        ApiFacts api = situation.api().orElseThrow();
        if (ADDON.planRestart(
                situation,
                findings,
                Set.of("ConfigMap", "ServiceAccount"),
                host -> awaitHealth(situation.spec(), host))) {
            return;
        }
        Map<String, PodFact> pods = new HashMap<>();
        ADDON.livePods(situation, api).forEach(pod -> pods.put(pod.node(), pod));
        for (Host host : situation.hosts()) {
            if (api.node(host.name()).isPresent()) {
                trouble(situation.spec(), host, Optional.ofNullable(pods.get(host.name())))
                        .ifPresent(trouble -> findings.symptom(
                                host.target(), trouble, situation.controlPlane(), Scripts.podLog(situation, NAME)));
            }
        }
        ADDON.examineRollout(situation, findings, api, DAEMON_SET);
    }

    private static Optional<Step> awaitHealth(ClusterSpec spec, String host) {
        Script script = Scripts.watching(KubeProxyPart.class, "await-proxy").with("url", HEALTH_URL);
        return asksHealth(spec) ? Optional.of(new Await(host, script, STARTUP)) : Optional.empty();
    }

    private static Optional<String> trouble(ClusterSpec spec, Host host, Optional<PodFact> pod) {
        if (pod.isEmpty()) {
            return Optional.of("kube-proxy has no pod here");
        }
        if (!pod.get().ready()) {
            return Optional.of(pod.get().name() + " is not ready: " + pod.get().state());
        }
        return asksHealth(spec) && !host.facts().lines("healthy").contains(NAME)
                ? Optional.of("kube-proxy runs but is not healthy")
                : Optional.empty();
    }

    /** kube-proxy cleans up after itself only when it is switched to or from nftables. */
    private static void refuseLeftoverRules(ClusterSpec spec, ApiFacts api, Findings findings) {
        if (api.object(DAEMON_SET).isEmpty()) {
            return;
        }
        String running = Yaml.read(api.data(CONFIG, "config.conf").orElse(""))
                .path("mode")
                .asString("unknown");
        KubeProxySpec.Mode wanted = spec.kubeProxy().mode();
        boolean strandsRules = switch (wanted) {
            case DISABLED -> true;
            case IPTABLES -> running.equals("ipvs");
            case IPVS -> running.isEmpty() || running.equals("iptables");
            case NFTABLES -> false;
        };
        if (strandsRules) {
            findings.refuse(
                    Target.CLUSTER,
                    "kube-proxy is running, and kubeProxy.mode: "
                            + wanted.name().toLowerCase(Locale.ROOT)
                            + " would leave its rules on every node; delete its DaemonSet, run kube-proxy --cleanup on"
                            + " each node or reboot it, and apply again");
        }
    }
}
