package dev.trueup.parts.dns;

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
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** CoreDNS: its objects, and that every node reaches it through its Service. */
public final class DnsPart implements Part {
    private static final String APP = "kube-dns";
    private static final ObjectRef DEPLOYMENT = ObjectRef.system("Deployment", "coredns");
    private static final Addon ADDON = new Addon(
            "coredns",
            APP,
            List.of(
                    ObjectRef.system("ServiceAccount", "coredns"),
                    ObjectRef.clusterWide("ClusterRole", "system:coredns"),
                    ObjectRef.clusterWide("ClusterRoleBinding", "system:coredns"),
                    ObjectRef.system("ConfigMap", "coredns"),
                    ObjectRef.system("Service", APP),
                    DEPLOYMENT));

    /** Without a service proxy or a pod network of ours, DNS depends on what the user installs. */
    private static boolean isPromised(ClusterSpec spec) {
        return spec.kubeProxy().enabled() && spec.network().plugin() != NetworkSpec.Plugin.NONE;
    }

    @Override
    public String name() {
        return "dns";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.objects(ADDON.objects());
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return isPromised(spec)
                ? Optional.of(Script.of(DnsPart.class, "probe-dns")
                        .with("dns_address", spec.network().dnsAddress()))
                : Optional.empty();
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        if (ADDON.plan(situation, findings, DnsPart::leaveTuningAlone, tuning(situation))) {
            return;
        }
        ApiFacts api = situation.api().orElseThrow();
        if (!ADDON.planRestart(situation, findings, Set.of("ServiceAccount"), _ -> Optional.empty())
                && isPromised(situation.spec())) {
            examine(situation, api, findings);
        }
    }

    /** The file has no say on the Corefile, the resources or the number of replicas, unless there are none. */
    private static void leaveTuningAlone(ObjectNode wanted, JsonNode live) {
        if (!live.at("/data/Corefile").asString("").isBlank()) {
            wanted.remove("data");
        }
        if (wanted.at("/spec/template/spec/containers/0") instanceof ObjectNode container) {
            container.remove("resources");
            if (live.at("/spec/replicas").asInt(0) > 0) {
                wanted.withObject("/spec").remove("replicas");
            }
        }
    }

    /** The same fields as a patch, so that replacing the Deployment for another reason keeps them. */
    private static String tuning(Situation situation) {
        JsonNode live = situation.api().flatMap(api -> api.object(DEPLOYMENT)).orElse(MissingNode.getInstance());
        ObjectNode patch = Yaml.object();
        if (live.at("/spec/replicas").asInt(0) > 0) {
            patch.withObject("/spec").set("replicas", live.at("/spec/replicas"));
        }
        if (live.at("/spec/template/spec/containers/0/resources") instanceof ObjectNode resources) {
            patch.withArray("/spec/template/spec/containers")
                    .addObject()
                    .put("name", "coredns")
                    .set("resources", resources.deepCopy().put("$patch", "replace"));
        }
        return patch.isEmpty() ? "" : patch.toString();
    }

    private static void examine(Situation situation, ApiFacts api, Findings findings) {
        Host controlPlane = situation.controlPlane();
        Script evidence = Scripts.podLog(situation, APP);
        List<PodFact> pods = ADDON.livePods(situation, api).toList();
        if (pods.isEmpty() && api.podsOf(APP).stream().anyMatch(pod -> !pod.terminating())) {
            findings.notice(Target.CLUSTER, "all of CoreDNS is on unreachable hosts, until Kubernetes moves it");
            return;
        }
        List<PodFact> unready = pods.stream().filter(pod -> !pod.ready()).toList();
        unready.forEach(pod ->
                findings.symptom(Target.CLUSTER, pod.name() + " is not ready: " + pod.state(), controlPlane, evidence));
        if (pods.isEmpty()) {
            findings.symptom(Target.CLUSTER, "CoreDNS has no pods", controlPlane, evidence);
        }
        ADDON.examineRollout(situation, findings, api, DEPLOYMENT);
        // With a host gone, the Service may still lead to it.
        if (!unready.isEmpty() || pods.isEmpty() || !situation.facts().silent().isEmpty()) {
            return;
        }
        for (Host host : situation.hosts()) {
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
