package dev.trueup.parts;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.facts.Rendered;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.dns.DnsPart;
import dev.trueup.parts.kubeproxy.KubeProxyPart;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Seen;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A healthy cluster of cp1 and w1, with a sketch of kubeadm's add-ons, for tests of their planning. */
final class AddonScene {
    static final String COREFILE =
            ".:53 {\n    ready\n    forward . /etc/resolv.conf {\n       max_concurrent 9\n    }\n}\n";
    static final Instant BORN = Seen.NOW.minusSeconds(3600);

    private static final String DAEMON_SET = """
            updateStrategy: {type: RollingUpdate}
            template: {spec: {containers: [{name: kube-proxy, env: [{name: NODE_NAME}]}]}}
            """;
    private static final String DEPLOYMENT = """
            replicas: 2
            strategy: {type: RollingUpdate}
            template:
              spec:
                containers:
                  - {name: coredns, image: 'dns:1', resources: {limits: {memory: 170Mi}, requests: {cpu: 100m}}}
            """;

    final Seen cp1 = new Seen("192.0.2.1");
    final Seen w1 = new Seen("192.0.2.2");
    final Map<ObjectRef, ObjectNode> rendered = new LinkedHashMap<>();
    final Map<ObjectRef, JsonNode> live = new HashMap<>();
    private final Map<String, NodeFact> nodes = new TreeMap<>();
    private final List<PodFact> pods = new ArrayList<>();

    AddonScene() {
        Stream.of(Addon.KUBE_PROXY, Addon.COREDNS)
                .flatMap(addon -> addon.objects().stream())
                .forEach(ref -> rendered.put(ref, object(ref)));
        rendered(Addon.KUBE_PROXY.workload()).set("spec", Yaml.read(DAEMON_SET));
        rendered(Addon.KUBE_PROXY.config()).putObject("data").put("config.conf", "mode: iptables");
        rendered(Addon.COREDNS.workload()).set("spec", Yaml.read(DEPLOYMENT));
        rendered(Addon.COREDNS.config()).putObject("data").put("Corefile", COREFILE);
        rendered.values().forEach(object -> store(object.deepCopy()));
        Stream.of(cp1, w1)
                .forEach(host -> host.running("kubelet", "/bin/kubelet")
                        .running("containerd", "/bin/containerd")
                        .reading("healthy", "kube-proxy"));
        node("cp1");
        node("w1");
        pod(Addon.COREDNS, "w1");
    }

    static ObjectNode object(ObjectRef ref) {
        ObjectNode object = Yaml.object().put("kind", ref.kind());
        object.putObject("metadata").put("namespace", ref.namespace()).put("name", ref.name());
        return object;
    }

    ObjectNode rendered(ObjectRef ref) {
        return Objects.requireNonNull(rendered.get(ref));
    }

    ObjectNode live(ObjectRef ref) {
        return (ObjectNode) Objects.requireNonNull(live.get(ref));
    }

    void node(String name) {
        readiness(name, "True");
        pod(Addon.KUBE_PROXY, name);
    }

    void readiness(String name, String status) {
        List<NodeFact.Condition> ready = List.of(new NodeFact.Condition("Ready", status, "", ""));
        nodes.put(
                name, new NodeFact(name, name, "v1.33.4", List.of(), List.of(), ready, Map.of(), Map.of(), List.of()));
    }

    private void pod(Addon addon, String node) {
        pods.add(new PodFact(addon.name() + "-" + node, addon.app(), node, BORN, true, false, "Running"));
    }

    void store(ObjectNode object) {
        object.withObject("/metadata").put("creationTimestamp", BORN.toString());
        live.put(ObjectRef.of(object), object);
    }

    /** Records a write of an object's data after the pods were born. */
    void writtenLateBy(ObjectRef ref, String manager) {
        live(ref)
                .withArray("/metadata/managedFields")
                .addObject()
                .put("manager", manager)
                .put("time", Seen.NOW.toString())
                .withObject("/fieldsV1")
                .putObject("f:data");
    }

    Plan plan(String more) {
        ClusterSpec spec = Seen.spec(more);
        String stream = rendered.values().stream().map(Yaml::write).collect(Collectors.joining("---\n"));
        Facts facts = new Facts(
                Map.of("cp1", cp1.facts(), "w1", w1.facts()),
                Map.of(),
                new Fact.Known<>(new ApiFacts(live, nodes, pods, List.of())),
                Map.of(
                        "cp1",
                        new Fact.Known<>(
                                new Rendered(Map.of("kube-proxy", stream, "coredns", stream), Optional.empty()))),
                Endpoint.stable(spec),
                "cp1");
        Findings findings = new Findings();
        for (Part part : List.of(new KubeProxyPart(), new DnsPart())) {
            part.plan(Situation.of(spec, facts).orElseThrow(), findings);
        }
        return findings.toPlan(Map.of());
    }

    /** Plans, and stores the objects that the plan would write. */
    Plan apply(String more) {
        Plan plan = plan(more);
        given(plan, "updates").forEach(this::storeAll);
        return plan;
    }

    void storeAll(String lines) {
        lines.lines().forEach(line -> store((ObjectNode) Yaml.read(line.substring(line.indexOf(' ')))));
    }

    /** The values that a plan's scripts get for a variable. */
    static List<String> given(Plan plan, String variable) {
        return plan.changes().stream()
                .flatMap(change -> change.steps().stream())
                .flatMap(step -> step instanceof RunScript run
                        ? Stream.ofNullable(run.script().variables().get(variable))
                        : Stream.empty())
                .toList();
    }

    static List<String> titles(Plan plan) {
        return plan.changes().stream()
                .map(change -> change.target() + ": " + change.title())
                .toList();
    }

    static String problems(Plan plan) {
        return plan.problems().stream().map(Problem::message).collect(Collectors.joining("\n"));
    }
}
