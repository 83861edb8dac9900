package dev.trueup.parts.dns;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import dev.trueup.parts.AddonPlan;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** CoreDNS: its objects, that every node reaches it through its Service, and the cache in front of it. */
public final class DnsPart implements Part {
    private static final Addon ADDON = Addon.COREDNS;

    @Override
    public String name() {
        return "dns";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist
                .objects(ADDON.objects())
                .objects(Addon.DNS_CACHE.objects())
                .read(NodeLocalCache.UNIT, NodeLocalCache.KUBELET_CONFIG)
                .unit("kubelet")
                .unit("containerd");
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(DnsPart.class, "probe-dns")
                .with(
                        "proxy_url",
                        spec.kubeProxy()
                                .healthUrl()
                                .filter(_ -> Addon.isDnsPromised(spec))
                                .orElse(""))
                .with("dns_address", spec.network().dnsAddress())
                .with("pod_server", spec.dns().addressForPods(spec.network()))
                .with("address_unit", NodeLocalCache.UNIT));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        new NodeLocalCache(situation, findings).plan();
        if (situation.spec().dns().disabled()) {
            situation
                    .api()
                    .ifPresentOrElse(
                            api -> remove(situation, api, findings),
                            () -> findings.defer(Target.CLUSTER, ADDON.name(), "the API answers", Disruption.RESTART));
            return;
        }
        CoreDnsDesign design = new CoreDnsDesign(situation.spec());
        JsonNode live =
                situation.api().flatMap(api -> api.object(ADDON.workload())).orElse(MissingNode.getInstance());
        Yaml.readAll(situation.rendered(ADDON.source()).orElse("")).stream()
                .filter(object -> ObjectRef.of(object).equals(ADDON.workload()))
                .flatMap(rendered -> design.requestsAboveLimits(rendered, live).stream())
                .forEach(conflict -> findings.refuse(Target.CLUSTER, conflict));
        // Only a rollout is judged by its pods; a first install need not wait.
        UnaryOperator<Change.Builder> order = change ->
                live.isMissingNode() ? change.follows(Stage.API) : change.follows(Stage.API, Addon.SERVICES_ROUTED);
        if (!AddonPlan.plan(design, situation, findings, order) && Addon.isDnsPromised(situation.spec())) {
            examine(situation, situation.api().orElseThrow(), findings);
        }
    }

    /** People disable kubeadm's CoreDNS in order to install their own, which usually has the same names. */
    private static void remove(Situation situation, ApiFacts api, Findings findings) {
        Predicate<ObjectRef> foreign =
                ref -> api.object(ref).filter(Addon::isSomebodyElses).isPresent();
        if (foreign.test(ADDON.workload())) {
            findings.notice(Target.CLUSTER, ADDON.workload() + " is not kubeadm's, so dns.disabled leaves it alone");
            return;
        }
        findings.change(ADDON.removal(
                situation,
                api,
                ADDON.present(api).stream().filter(foreign.negate()).toList()));
    }

    private static void examine(Situation situation, ApiFacts api, Findings findings) {
        Host controlPlane = situation.controlPlane();
        Script evidence = Scripts.podLog(situation, ADDON.app());
        List<PodFact> pods = ADDON.livePods(situation, api).toList();
        if (pods.isEmpty() && api.podsOf(ADDON.app()).stream().anyMatch(pod -> !pod.terminating())) {
            findings.notice(Target.CLUSTER, "all of CoreDNS is on unreachable hosts, until Kubernetes moves it");
            return;
        }
        List<PodFact> unready = pods.stream().filter(pod -> !pod.ready()).toList();
        unready.forEach(pod ->
                findings.symptom(Target.CLUSTER, pod.name() + " is not ready: " + pod.state(), controlPlane, evidence));
        if (pods.isEmpty()) {
            findings.symptom(Target.CLUSTER, "CoreDNS has no pods", controlPlane, evidence);
        }
        ADDON.examineRollout(situation, findings, api);
        // With a host gone, the Service may still lead to it.
        if (!unready.isEmpty() || pods.isEmpty() || !situation.facts().silent().isEmpty()) {
            return;
        }
        for (Host host : situation.nodes()) {
            host.facts()
                    .reading("dns-service")
                    .filter(answer -> answer.equals("blocked") || answer.equals("refused"))
                    .ifPresent(answer -> findings.pathSymptom(
                            host.target(),
                            "its connection to the DNS Service at "
                                    + situation.spec().network().dnsAddress() + " is " + answer
                                    + "; something between the hosts may be dropping the pods' packets",
                            controlPlane,
                            evidence));
        }
    }
}
