package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What doctor asks of a host beyond what a plan needs, as the lines of vitals.sh by their first word. */
record Vitals(Map<String, List<String>> lines) {
    static final Vitals NONE = new Vitals(Map.of());

    /** A file system, with the first of Kubernetes' folders that lies on it. */
    record Disk(String mount, String folder, long bytes, long freeBytes, long inodes, long freeInodes) {}

    static Script script(ClusterSpec spec, Host host, List<Host> members) {
        List<String> peers = members.stream()
                .flatMap(server -> portsNeeded(spec, host, server).map(port -> server.address() + " " + port))
                .toList();
        String etcd = StaticPod.ETCD
                .flag(host.facts(), "listen-metrics-urls")
                .filter(_ -> host.facts().staticPod(StaticPod.ETCD.name()).isPresent())
                .map(urls -> urls.split(",", -1)[0])
                .orElse("");
        // A proxy's URL may hold a password.
        return Scripts.watching(Vitals.class, "vitals")
                .with("peers", peers)
                .with("etcd_url", etcd)
                .withSecretOutput();
    }

    /** Only ports with a listener: without one, a firewall's refusal and an idle port's look the same. */
    static Stream<Integer> portsNeeded(ClusterSpec spec, Host client, Host server) {
        boolean toMember = spec.isEtcdMember(server.spec()) && !client.name().equals(server.name());
        Map<Integer, Boolean> needed = Map.of(
                Layout.API_PORT, client.spec().isNode() && server.isControlPlane(),
                Layout.KUBELET_PORT, client.isControlPlane() && server.spec().isNode(),
                Layout.ETCD_CLIENT_PORT, toMember && spec.keepsCluster(client.spec()),
                Layout.ETCD_PEER_PORT, toMember && spec.isEtcdMember(client.spec()));
        return needed.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .sorted()
                .filter(server.facts().system().listeningPorts()::contains);
    }

    static Vitals parse(String output) {
        return new Vitals(output.lines()
                .map(line -> line.split(" ", 2))
                .filter(fields -> fields.length == 2)
                .collect(Collectors.groupingBy(
                        fields -> fields[0], Collectors.mapping(fields -> fields[1], Collectors.toList()))));
    }

    List<Disk> disks() {
        Map<String, Disk> byMount = new LinkedHashMap<>();
        for (String line : all("disk")) {
            if (line.matches("\\S+( \\d{1,18}){5} .+")) {
                String[] fields = line.split(" ", 7);
                long[] numbers =
                        Arrays.stream(fields, 1, 6).mapToLong(Long::parseLong).toArray();
                long block = numbers[0];
                byMount.putIfAbsent(
                        fields[6],
                        new Disk(fields[6], fields[0], numbers[1] * block, numbers[2] * block, numbers[3], numbers[4]));
            }
        }
        return List.copyOf(byMount.values());
    }

    /** open, refused, blocked or unknown. */
    Optional<String> connection(String address, int port) {
        return after("port", address + " " + port + " ");
    }

    /** The body of etcd's /health. */
    Optional<String> etcdHealth() {
        return after("etcd-health", "");
    }

    Optional<Long> etcdMetric(String name) {
        return after("etcd-metric", name + " ")
                .filter(value -> value.matches("\\d+(\\.\\d+)?(e\\+\\d+)?"))
                .map(value -> new BigDecimal(value).longValue());
    }

    /** Its proxy variables only. */
    Map<String, String> kubeProxyEnvironment() {
        return all("kube-proxy-env").stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, _) -> first));
    }

    private Optional<String> after(String kind, String prefix) {
        return all(kind).stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .findFirst();
    }

    private List<String> all(String kind) {
        return lines.getOrDefault(kind, List.of());
    }
}
