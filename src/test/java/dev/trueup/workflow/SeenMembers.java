package dev.trueup.workflow;

import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Specs;
import dev.trueup.workflow.model.Pki;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds the facts of stacked control planes cp1, cp2 and so on. A host that is not described is silent. */
public final class SeenMembers {
    private final int size;
    private final Map<String, Seen> hosts = new TreeMap<>();

    public SeenMembers(int size) {
        this.size = size;
    }

    /** With more lines of the file. */
    public static ClusterSpec spec(String more, int... listed) {
        String hosts = IntStream.of(listed)
                .mapToObj(n -> "  - {name: cp%d, address: 192.0.2.%<d, roles: [control-plane]}\n".formatted(n))
                .collect(Collectors.joining());
        return Specs.parse("name: demo\nkubernetes: 1.33.4\nhosts:\n" + hosts + more);
    }

    public Seen blank(int number) {
        return hosts.computeIfAbsent("cp" + number, _ -> new Seen("192.0.2." + number));
    }

    public Seen stopped(int number) {
        return blank(number)
                .file(Layout.CA, Pki.certificate("ca"))
                .file(Layout.key("ca"), "key")
                .file(Layout.ETCD_MEMBER, "")
                .file(Layout.ETCD_LOG, "")
                .program("/usr/bin/kubeadm", "1.33.4")
                .running("containerd", "/usr/bin/containerd");
    }

    public Seen withoutQuorum(int number) {
        String members = IntStream.rangeClosed(1, size)
                .mapToObj(n ->
                        "{\"id\": %d, \"name\": \"cp%<d\", \"peerURLs\": [\"https://192.0.2.%<d:2380\"]}".formatted(n))
                .collect(Collectors.joining(", ", "[", "]"));
        return stopped(number).reading("etcd-members", members);
    }

    /** The first leads. */
    public SeenMembers inQuorum(String errors, int... numbers) {
        for (int number : numbers) {
            String status =
                    "{\"header\": {\"member_id\": \"%d\"}, \"leader\": \"%d\", \"dbSize\": \"4096\", \"errors\": [%s]}"
                            .formatted(number, numbers[0], errors);
            withoutQuorum(number)
                    .reading("etcd-quorum", "yes")
                    .reading("etcd-status", status)
                    .reading(
                            "etcd-up",
                            IntStream.of(numbers).mapToObj(Integer::toString).toArray(String[]::new));
        }
        return this;
    }

    public Facts facts(ClusterSpec spec) {
        Map<String, HostFacts> answering = new TreeMap<>();
        hosts.forEach((name, host) -> answering.put(name, host.facts()));
        Map<String, Facts.Silence> silent = spec.hosts().stream()
                .map(HostSpec::name)
                .filter(name -> !hosts.containsKey(name))
                .collect(Collectors.toMap(name -> name, _ -> new Facts.Silence("timed out", true)));
        String lead = answering.keySet().stream().findFirst().orElse("cp1");
        return new Facts(answering, silent, new Fact.Unknown<>("down"), Map.of(), Endpoint.stable(spec), lead);
    }
}
