package dev.trueup.parts;

import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.ApiServerSpec;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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

    public static Encryption of(ClusterSpec spec, HostFacts host) {
        Map<String, List<String>> present = new TreeMap<>();
        for (String line : host.lines("encryption")) {
            List<String> words = List.of(line.split(" ", -1));
            present.put(words.getFirst(), words.subList(1, words.size()));
        }
        ApiServerSpec.Encryption wanted = spec.apiServer().encryption();
        Map<String, List<String>> goal = new TreeMap<>();
        if (wanted.isOn()) {
            String key = wanted.provider().name().toLowerCase(Locale.ROOT) + ":" + wanted.keyName();
            wanted.resources().forEach(resource -> goal.put(resource, List.of(key)));
        }
        if (!host.has(Layout.ETCD_MEMBER) && present.isEmpty()) {
            return new Encryption(present, goal, goal);
        }
        return new Encryption(present, isInForce(spec, host, present) ? advance(present, goal) : present, goal);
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
