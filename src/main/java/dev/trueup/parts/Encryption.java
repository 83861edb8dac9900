package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.spec.ApiServerSpec;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The way from the API server's present keys to the wanted ones. Each stage can read whatever the stages before and
 * after it write, so that a restart can be undone and a run killed anywhere: a new key comes second, then first, and the
 * others go once everything is rewritten. Turning encryption off is the same with "identity".
 *
 * @param present the providers of each resource, such as "secretbox:key1", the one that writes first
 * @param next what this round gives the API server
 * @param goal where the stages end
 */
public record Encryption(
        Map<String, List<String>> present, Map<String, List<String>> next, Map<String, List<String>> goal) {
    public static final String IDENTITY = "identity";
    private static final List<String> PLAIN = List.of(IDENTITY);

    /** A stage is left only when every API server runs with it, so that none meets what it cannot read. */
    public static Encryption of(Situation situation, Host host) {
        ClusterSpec spec = situation.spec();
        Host source = source(situation);
        Map<String, List<String>> stage = present(source.facts());
        ApiServerSpec.Encryption wanted = spec.apiServer().encryption();
        Map<String, List<String>> goal = new TreeMap<>();
        if (wanted.isOn()) {
            String key = wanted.provider().name().toLowerCase(Locale.ROOT) + ":" + wanted.keyName();
            wanted.resources().forEach(resource -> goal.put(resource, List.of(key)));
        }
        if (!situation.isBorn() && stage.isEmpty()) {
            return new Encryption(present(host.facts()), goal, goal);
        }
        boolean inForce = !stage.equals(goal)
                && serversOutOfReach(situation).isEmpty()
                && situation.controlPlanes().stream()
                        .allMatch(other -> haveSameKeys(other, source) && isInForce(spec, other.facts(), stage));
        return new Encryption(present(host.facts()), inForce ? advance(stage, goal) : stage, goal);
    }

    /** The host whose keys the others take. Hosts differ by one stage at most, and of two such either is safe. */
    public static Host source(Situation situation) {
        List<Host> hosts = situation.controlPlanes();
        boolean anyServes = hosts.stream().anyMatch(host -> StaticPod.API_SERVER.isHealthy(host.facts()));
        Comparator<Host> byAge = Comparator.comparing(host -> host.facts()
                .file(ApiServerFiles.ENCRYPTION)
                .map(FileFact::modified)
                .orElse(Instant.EPOCH));
        return hosts.stream()
                .filter(host -> !anyServes || StaticPod.API_SERVER.isHealthy(host.facts()))
                .max(Comparator.comparing((Host host) -> !present(host.facts()).isEmpty())
                        .thenComparing(byAge)
                        .thenComparing(
                                host -> host.name().equals(situation.facts().lead())))
                .orElseThrow();
    }

    public static boolean haveSameKeys(Host one, Host other) {
        return present(one.facts()).equals(present(other.facts()))
                && one.facts().lines("encryption-digest").equals(other.facts().lines("encryption-digest"));
    }

    /** The control planes that would not get the next stage: those that are silent, or no longer in the file. */
    public static List<String> serversOutOfReach(Situation situation) {
        Set<String> asked = situation.controlPlanes().stream().map(Host::name).collect(Collectors.toSet());
        Stream<String> registered = situation.api().stream()
                .flatMap(api -> api.nodes().values().stream())
                .filter(node -> node.labels().containsKey("node-role.kubernetes.io/control-plane"))
                .map(NodeFact::name);
        return Stream.concat(situation.spec().controlPlanes().stream().map(HostSpec::name), registered)
                .filter(name -> !asked.contains(name))
                .distinct()
                .toList();
    }

    private static Map<String, List<String>> present(HostFacts host) {
        Map<String, List<String>> present = new TreeMap<>();
        for (String line : host.lines("encryption")) {
            List<String> words = List.of(line.split(" ", -1));
            present.put(words.getFirst(), words.subList(1, words.size()));
        }
        return present;
    }

    /** The resources whose objects must be rewritten before this stage, which drops keys; each with its writer. */
    public Map<String, String> rewrites() {
        Map<String, String> writers = new TreeMap<>();
        present.forEach((resource, providers) -> {
            if (providers(next, resource).size() < providers.size()) {
                writers.put(resource, providers.getFirst());
            }
        });
        return writers;
    }

    /** The resources that are written encrypted now, and will not be in the end. */
    public List<String> decrypted() {
        return present.keySet().stream()
                .filter(resource -> !goal.containsKey(resource)
                        && !providers(present, resource).getFirst().equals(IDENTITY))
                .toList();
    }

    /** No weaker than the trial's own test, so that the present stage is the one to which the next is undone. */
    private static boolean isInForce(ClusterSpec spec, HostFacts host, Map<String, List<String>> present) {
        Optional<String> flag = StaticPod.API_SERVER.flag(host, "encryption-provider-config");
        boolean named = present.isEmpty()
                ? flag.isEmpty()
                : flag.equals(Optional.of(ApiServerFiles.ENCRYPTION))
                        && host.reading("encryption-lost").isEmpty();
        return named && new StaticPodState(StaticPod.API_SERVER, spec, host).isInForce();
    }

    private static Map<String, List<String>> advance(
            Map<String, List<String>> present, Map<String, List<String>> goal) {
        Map<String, List<String>> next = new TreeMap<>();
        Stream.concat(present.keySet().stream(), goal.keySet().stream())
                .forEach(resource -> next.put(
                        resource,
                        advance(
                                providers(present, resource),
                                providers(goal, resource).getFirst())));
        next.values().removeIf(PLAIN::equals);
        return next;
    }

    private static List<String> advance(List<String> providers, String wanted) {
        if (!providers.contains(wanted)) {
            return Stream.concat(providers.stream(), Stream.of(wanted)).toList();
        }
        return providers.getFirst().equals(wanted)
                ? List.of(wanted)
                : Stream.concat(Stream.of(wanted), providers.stream())
                        .distinct()
                        .toList();
    }

    private static List<String> providers(Map<String, List<String>> state, String resource) {
        return state.getOrDefault(resource, PLAIN);
    }
}
