package dev.trueup.parts.endpoint;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import dev.trueup.parts.EndpointMove;
import dev.trueup.parts.Membership;
import dev.trueup.parts.host.SystemPart;
import dev.trueup.parts.kubeproxy.KubeProxyPart;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import dev.trueup.workflow.Seen;
import dev.trueup.workflow.model.Pki;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A running cluster of cp1, cp2, cp3 and w1, as far as its endpoint goes. */
final class EndpointScene {
    static final String STABLE = "api.demo.trueup.internal";

    final Map<String, Seen> hosts = new TreeMap<>();
    final Map<String, String> roles = new TreeMap<>();
    final Set<String> silent = new HashSet<>();
    boolean apiAnswers = true;
    private final Map<ObjectRef, JsonNode> objects = new HashMap<>();

    /** Everything uses this endpoint, and the certificates have its name and the others. */
    EndpointScene(String endpoint, String... otherNames) {
        String[] names = Stream.concat(Stream.of(Endpoint.host(endpoint)), Stream.of(otherNames))
                .toArray(String[]::new);
        for (String name : List.of("cp1", "cp2", "cp3", "w1")) {
            Seen host = new Seen("192.0.2." + (hosts.size() + 1)).file(Layout.CA, Pki.certificate("ca"));
            if (name.startsWith("cp")) {
                host.file(Layout.certificate("apiserver"), Pki.certificate("apiserver", names));
            }
            hosts.put(name, host);
            roles.put(name, name.startsWith("cp") ? "control-plane" : "worker");
        }
        pointKubeconfigsAt(endpoint);
        publish(endpoint);
    }

    Seen host(String name) {
        return Objects.requireNonNull(hosts.get(name));
    }

    void pointKubeconfigsAt(String endpoint) {
        hosts.forEach((name, host) -> {
            host.file(Layout.KUBELET_CONF, kubeconfig(endpoint));
            if (name.startsWith("cp")) {
                host.file(Layout.ADMIN_CONF, kubeconfig(endpoint));
            }
        });
    }

    void publish(String endpoint) {
        store(Membership.KUBEADM_CONFIG, "ClusterConfiguration", "controlPlaneEndpoint: '" + endpoint + "'");
        store(EndpointMove.CLUSTER_INFO, "kubeconfig", kubeconfig(endpoint));
        store(Addon.KUBE_PROXY.config(), "kubeconfig.conf", kubeconfig(endpoint));
    }

    /** Has a host run a daemon with the files that a plan would give it. */
    void install(Plan plan, String name, Daemon daemon) {
        Map<String, String> given = variables(plan, name, "start");
        for (int i = 0; given.containsKey("path_" + i); i++) {
            String path = Objects.requireNonNull(given.get("path_" + i));
            String text = Objects.requireNonNull(given.get("text_" + i));
            host(name).file(path, text).file(path.replace("/etc/trueup", "/run/" + daemon.unit()), text);
        }
        host(name).running(daemon.unit(), "/usr/sbin/daemon");
    }

    Situation situation(String more) {
        StringBuilder file = new StringBuilder("name: demo\nkubernetes: 1.33.4\nhosts:\n");
        Map<String, HostFacts> seen = new HashMap<>();
        Map<String, Facts.Silence> unseen = new HashMap<>();
        Map<String, NodeFact> nodes = new TreeMap<>();
        roles.forEach((name, role) -> {
            HostFacts facts = host(name).facts();
            file.append("  - {name: %s, address: %1$s.test, roles: [%s]}\n".formatted(name, role));
            nodes.put(
                    name,
                    new NodeFact(
                            name,
                            name,
                            "v1.33.4",
                            List.of(facts.address()),
                            List.of(),
                            List.of(),
                            Map.of(),
                            Map.of(),
                            List.of()));
            if (silent.contains(name)) {
                unseen.put(name, new Facts.Silence("no route", true));
            } else {
                seen.put(name, facts);
            }
        });
        ClusterSpec spec = Specs.parse(file + more);
        Fact<ApiFacts> api = apiAnswers
                ? new Fact.Known<>(new ApiFacts(objects, nodes, List.of(), List.of()))
                : new Fact.Unknown<>("connection refused");
        return Situation.of(spec, new Facts(seen, unseen, api, Map.of(), Endpoint.ofFile(spec), "cp1"))
                .orElseThrow();
    }

    Plan plan(String more) {
        Findings findings = new Findings();
        Situation situation = situation(more);
        List.of(new SystemPart(), new EndpointPart(), new KubeProxyPart())
                .forEach(part -> part.plan(situation, findings));
        return findings.toPlan(Map.of());
    }

    static List<String> titles(Plan plan) {
        return plan.changes().stream()
                .map(change -> change.target() + ": " + change.title())
                .toList();
    }

    static Change change(Plan plan, String target, String title) {
        return plan.changes().stream()
                .filter(change -> change.target().toString().equals(target)
                        && change.title().startsWith(title))
                .findFirst()
                .orElseThrow(() -> new AssertionError(title + " on " + target + " is not among " + titles(plan)));
    }

    static Script script(Plan plan, String target, String title) {
        return ((RunScript) change(plan, target, title).steps().getLast()).script();
    }

    static Map<String, String> variables(Plan plan, String target, String title) {
        return script(plan, target, title).variables();
    }

    static String problems(Plan plan) {
        return plan.problems().stream().map(Problem::message).collect(Collectors.joining("\n"));
    }

    static String kubeconfig(String endpoint) {
        return """
                clusters:
                - cluster:
                    certificate-authority-data: %s
                    server: https://%s
                users:
                - user: {client-certificate-data: %s, client-key-data: withheld}
                """.formatted(base64(Pki.certificate("ca")), endpoint, base64(Pki.certificate("client")));
    }

    private void store(ObjectRef configMap, String key, String text) {
        ObjectNode object = Yaml.object();
        object.putObject("data").put(key, text);
        objects.put(configMap, object);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
