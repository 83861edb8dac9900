package dev.trueup.workflow;

import dev.trueup.engine.Plan;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.EtcdMember;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Specs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A healthy cluster of cp1, cp2, cp3 and w1, which a test damages and then plans for with any file. */
public final class MembersScene {
    private static final Map<String, Integer> NUMBERS =
            Map.of("cp1", 1, "cp2", 2, "cp3", 3, "cp4", 4, "w1", 5, "w2", 6);

    public final Set<String> members = new TreeSet<>(Set.of("cp1", "cp2", "cp3"));
    public final Set<String> down = new HashSet<>();
    public final Set<String> silent = new HashSet<>();
    public final Map<String, NodeFact> nodes = new TreeMap<>();
    public final Map<ObjectRef, JsonNode> objects = new HashMap<>();
    public boolean apiAnswers = true;

    private final Map<String, Seen> seen = new HashMap<>();

    public MembersScene() {
        Stream.of("cp1", "cp2", "cp3", "w1").forEach(name -> {
            node(name, Map.of(), Map.of());
            host(name).file(Layout.KUBELET_CONF, "");
        });
        members.forEach(name -> Stream.of(
                        Layout.ETCD_MEMBER, Layout.key("ca"), Layout.key("sa"), Layout.certificate("etcd/peer"))
                .forEach(path -> host(name).file(path, "")));
    }

    public static String address(String name) {
        return "192.0.2." + NUMBERS.get(name);
    }

    /** Each host as NAME, whose first letter gives its role, or as NAME:ROLES. */
    public static ClusterSpec spec(String more, String... hosts) {
        return Specs.parse(Stream.of(hosts)
                .map(host -> (host + (host.startsWith("cp") ? ":control-plane" : ":worker")).split(":", -1))
                .map(host -> "- {name: %s, address: %s, roles: [%s]}\n".formatted(host[0], address(host[0]), host[1]))
                .collect(Collectors.joining("", "name: demo\nkubernetes: 1.33.4\nhosts:\n", more)));
    }

    public Seen host(String name) {
        return seen.computeIfAbsent(name, _ -> new Seen(address(name)));
    }

    public void node(String name, Map<String, String> labels, Map<String, String> annotations) {
        Map<String, String> all = new HashMap<>(labels);
        if (name.startsWith("cp")) {
            all.put(NodeFact.CONTROL_PLANE_LABEL, "");
        }
        var ready = new NodeFact.Condition("Ready", down.contains(name) ? "Unknown" : "True", "", "");
        nodes.put(
                name,
                new NodeFact(
                        name,
                        "id-" + address(name),
                        "v1.33.4",
                        List.of(address(name)),
                        List.of(),
                        List.of(ready),
                        all,
                        annotations,
                        List.of()));
    }

    public void cutPower(String name) {
        down.add(name);
        silent.add(name);
        node(name, Map.of(), Map.of());
    }

    public Facts facts(ClusterSpec spec) {
        Map<String, HostFacts> hosts = new HashMap<>();
        Map<String, Facts.Silence> silences = new HashMap<>();
        for (HostSpec host : spec.hosts()) {
            if (silent.contains(host.name())) {
                silences.put(host.name(), new Facts.Silence("timed out", true));
            } else {
                hosts.put(host.name(), observe(host.name()));
            }
        }
        Fact<ApiFacts> api = apiAnswers
                ? new Fact.Known<>(new ApiFacts(objects, nodes, List.of(), List.of()))
                : new Fact.Unknown<>("connection refused");
        return new Facts(hosts, silences, api, Map.of(), Endpoint.stable(spec), "cp1");
    }

    public static List<String> titles(Plan plan) {
        return plan.changes().stream()
                .map(change -> change.target() + ": " + change.title())
                .toList();
    }

    private HostFacts observe(String name) {
        HostFacts facts = host(name).facts();
        Map<String, List<String>> readings = new HashMap<>(facts.readings());
        List<String> up =
                members.stream().filter(member -> !down.contains(member)).toList();
        if (up.contains(name)) {
            readings.put(
                    "etcd-members",
                    List.of(members.stream()
                            .map(member -> "{\"ID\": \"%s\", \"name\": \"%<s\", \"peerURLs\": [\"%s\"]}"
                                    .formatted(member, EtcdMember.peerUrl(address(member))))
                            .collect(Collectors.joining(", ", "[", "]"))));
            readings.put("etcd-up", up);
            readings.put("healthy", List.of("etcd", "kube-apiserver"));
            if (up.size() > members.size() / 2) {
                readings.put("etcd-quorum", List.of("yes"));
            }
        }
        return new HostFacts(
                facts.address(), facts.system(), facts.files(), facts.units(), facts.programs(), Map.of(), readings);
    }
}
