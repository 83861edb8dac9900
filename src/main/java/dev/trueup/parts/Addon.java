package dev.trueup.parts;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.kube.Kubectl;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Objects in kube-system that make up one service of the cluster.
 *
 * @param source the add-on of kubeadm whose rendering the objects are made from
 * @param app the k8s-app label of its pods
 * @param objects in the order of their creation; the last is the workload, which owns the pods
 */
public record Addon(String name, String source, String app, List<ObjectRef> objects) {
    public static final Addon KUBE_PROXY = new Addon(
            "kube-proxy",
            "kube-proxy",
            "kube-proxy",
            List.of(
                    ObjectRef.system("ServiceAccount", "kube-proxy"),
                    ObjectRef.clusterWide("ClusterRoleBinding", "kubeadm:node-proxier"),
                    ObjectRef.system("Role", "kube-proxy"),
                    ObjectRef.system("RoleBinding", "kube-proxy"),
                    ObjectRef.system("ConfigMap", "kube-proxy"),
                    ObjectRef.system("DaemonSet", "kube-proxy")));
    public static final Addon COREDNS = new Addon(
            "coredns",
            "coredns",
            "kube-dns",
            List.of(
                    ObjectRef.system("ServiceAccount", "coredns"),
                    ObjectRef.clusterWide("ClusterRole", "system:coredns"),
                    ObjectRef.clusterWide("ClusterRoleBinding", "system:coredns"),
                    ObjectRef.system("ConfigMap", "coredns"),
                    ObjectRef.system("Service", "kube-dns"),
                    ObjectRef.system("Deployment", "coredns")));
    public static final Addon DNS_CACHE = new Addon(
            "trueup-dns-cache",
            "coredns",
            "trueup-dns-cache",
            List.of(
                    ObjectRef.system("ConfigMap", "trueup-dns-cache"),
                    ObjectRef.system("DaemonSet", "trueup-dns-cache")));

    /** kube-proxy has its wanted settings, which new pods of others may need to reach the API. */
    public static final Milestone SERVICES_ROUTED =
            new Milestone("Services routed", Target.CLUSTER, Milestone.Need.PRECAUTION);

    /** Without a service proxy or a pod network of ours, DNS depends on what the user installs. */
    public static boolean isDnsPromised(ClusterSpec spec) {
        return !spec.dns().disabled()
                && spec.kubeProxy().enabled()
                && spec.network().plugin() != NetworkSpec.Plugin.NONE;
    }

    public ObjectRef workload() {
        return objects.getLast();
    }

    public ObjectRef config() {
        return ObjectRef.system("ConfigMap", name);
    }

    boolean runsOnEveryNode() {
        return workload().kind().equals("DaemonSet");
    }

    /** Whether an object with one of kubeadm's names was installed by another tool. */
    public static boolean isSomebodyElses(JsonNode object) {
        List<String> writers = object.at("/metadata/managedFields").findValuesAsString("manager");
        return object.at("/metadata/labels").has("app.kubernetes.io/managed-by")
                || (!writers.isEmpty() && Collections.disjoint(writers, Set.of("kubeadm", "trueup")));
    }

    /** Those of its objects that exist. */
    public List<ObjectRef> present(ApiFacts api) {
        return objects.stream().filter(ref -> api.object(ref).isPresent()).toList();
    }

    /** Its pods that are not on their way out, leaving aside hosts that cannot be asked. */
    public Stream<PodFact> livePods(Situation situation, ApiFacts api) {
        return api.podsOf(app).stream()
                .filter(pod -> !pod.terminating())
                .filter(pod -> pod.node().isEmpty() || situation.facts().hosts().containsKey(pod.node()));
    }

    /** Whether a node's kubelet would end a pod that is deleted, and start the next. */
    public static boolean canReplacePods(Situation situation, ApiFacts api, String node) {
        HostFacts host = situation.facts().hosts().get(node);
        if (host == null) {
            return !situation.facts().silent().containsKey(node)
                    && api.node(node).filter(NodeFact::ready).isPresent();
        }
        // A Node that waits for its pod network is not Ready, but runs the pods that use the host's.
        boolean reports = api.node(node).stream()
                .flatMap(found -> found.conditions().stream())
                .anyMatch(condition ->
                        condition.type().equals("Ready") && !condition.status().equals("Unknown"));
        return reports
                && host.unit("kubelet").active()
                && host.unit("containerd").active();
    }

    /** Deletes some of its objects, the workload first, and waits for its pods to end. */
    public Change.Builder removal(Situation situation, ApiFacts api, List<ObjectRef> doomed) {
        Change.Builder change = Change.on(Target.CLUSTER, "remove " + name);
        doomed.forEach(ref -> change.because(ref + " is no longer wanted"));
        List<String> pods = api.podsOf(app).stream()
                .filter(pod -> doomed.contains(workload()) && pod.name().startsWith(name + "-"))
                .filter(pod -> canReplacePods(situation, api, pod.node()))
                .map(PodFact::name)
                .toList();
        if (doomed.contains(workload())) {
            change.restarts(name + " pods, for good");
        }
        Script script = script("remove-addon", situation)
                .with(
                        "objects",
                        doomed.reversed().stream().map(Addon::inKubectl).toList())
                .with("doomed", String.join(" ", pods));
        return change.follows(Stage.API)
                .then(RunScript.on(situation.controlPlane().name(), script));
    }

    /** Reports each node that lacks a ready pod of its DaemonSet, or has one that {@code trouble} finds fault with. */
    public void examineNodes(
            Situation situation, Findings findings, ApiFacts api, Function<Host, Optional<String>> trouble) {
        Map<String, PodFact> pods = new HashMap<>();
        livePods(situation, api).forEach(pod -> pods.put(pod.node(), pod));
        for (Host host : situation.nodes()) {
            PodFact pod = pods.get(host.name());
            Optional<String> symptom;
            if (pod == null) {
                symptom = api.node(host.name()).map(_ -> name + " has no pod here");
            } else {
                symptom = pod.ready() ? trouble.apply(host) : Optional.of(pod.name() + " is not ready: " + pod.state());
            }
            symptom.ifPresent(message ->
                    findings.symptom(host.target(), message, situation.controlPlane(), Scripts.podLog(situation, app)));
        }
        examineRollout(situation, findings, api);
    }

    /** Reports pods that still have an earlier template, unless a host that cannot be asked holds the rollout up. */
    public void examineRollout(Situation situation, Findings findings, ApiFacts api) {
        boolean stuckElsewhere = api.nodes().values().stream()
                .anyMatch(node -> !node.ready() && !situation.facts().hosts().containsKey(node.name()));
        JsonNode object = api.object(workload()).orElseThrow();
        if (!isObserved(object) || (hasOutdatedPods(object) && !stuckElsewhere)) {
            findings.symptom(
                    Target.CLUSTER,
                    workload() + " has not finished its rollout",
                    situation.controlPlane(),
                    Scripts.podLog(situation, app));
        }
    }

    /** Whether a workload's status speaks of its present spec. */
    public static boolean isObserved(JsonNode workload) {
        return workload.at("/status/observedGeneration").asLong(0)
                >= workload.at("/metadata/generation").asLong(0);
    }

    static boolean hasOutdatedPods(JsonNode workload) {
        JsonNode status = workload.path("status");
        int pods = status.path("replicas")
                .asInt(status.path("currentNumberScheduled").asInt(0));
        return status.path("updatedReplicas")
                        .asInt(status.path("updatedNumberScheduled").asInt(0))
                < pods;
    }

    /** A script on the control plane that has the functions of addon.sh. */
    Script script(String script, Situation situation) {
        return Kubectl.in(
                        Script.of(Addon.class, script).using(Scripts.watching(Addon.class, "addon")),
                        situation.controlPlane().address())
                .with("addon", name)
                .with("app", app)
                .with("workload", inKubectl(workload()));
    }

    private static String inKubectl(ObjectRef ref) {
        return ref.kind() + "/" + ref.name();
    }
}
