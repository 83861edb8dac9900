package dev.trueup.parts;

import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.ProxySpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The proxy's environment variables. They are the same for every process, and name no worker that a range can cover. */
public final class ProxyVariables {

    private ProxyVariables() {}

    /** Each in both spellings; none without a proxy. The cost grows with the hosts, so ask once. */
    public static Map<String, String> of(Situation situation) {
        ProxySpec proxy = situation.spec().proxy();
        Map<String, String> variables = new TreeMap<>();
        BiConsumer<String, String> set = (name, value) -> {
            variables.put(name, value);
            variables.put(name.toUpperCase(Locale.ROOT), value);
        };
        proxy.http().ifPresent(url -> set.accept("http_proxy", url.reveal()));
        proxy.https().ifPresent(url -> set.accept("https_proxy", url.reveal()));
        if (proxy.isSet()) {
            // curl honours * only when it stands alone.
            set.accept("no_proxy", proxy.noProxy().contains("*") ? "*" : String.join(",", exceptions(situation)));
        }
        return variables;
    }

    private static Set<String> exceptions(Situation situation) {
        ClusterSpec spec = situation.spec();
        Set<String> entries = new LinkedHashSet<>(List.of("localhost", "127.0.0.1", "::1"));
        entries.addAll(EndpointNames.required(situation));
        entries.addAll(EndpointNames.tolerated(situation));
        entries.addAll(nodeRanges(situation));
        spec.network().podRanges().forEach(range -> entries.add(range.toString()));
        spec.network().serviceRanges().forEach(range -> entries.add(range.toString()));
        entries.addAll(List.of(".svc", ".svc." + spec.network().domain()));
        entries.addAll(spec.proxy().noProxy());
        return entries;
    }

    /** The hosts' segments, unless the file's own ranges cover them. */
    private static Set<String> nodeRanges(Situation situation) {
        List<Cidr> given = ranges(situation.spec().proxy().noProxy().stream());
        Set<String> entries = new TreeSet<>();
        List<String> unplaced = new ArrayList<>();
        for (HostSpec host : situation.spec().hosts()) {
            Optional<HostFacts> facts =
                    Optional.ofNullable(situation.facts().hosts().get(host.name()));
            Optional<String> first = NodeAddresses.known(situation, host);
            Stream.concat(first.stream(), host.secondAddress().stream())
                    .filter(address -> covering(given, address).isEmpty())
                    .forEach(address -> facts.flatMap(seen -> segment(seen, address))
                            .ifPresentOrElse(range -> entries.add(range.toString()), () -> unplaced.add(address)));
        }
        // A host that cannot be asked keeps the entry that it has, so that its silence restarts nothing.
        List<Cidr> segments = ranges(entries.stream());
        List<Cidr> inUse = ranges(exceptionsInUse(situation.controlPlane().facts()));
        unplaced.stream()
                .filter(address -> covering(segments, address).isEmpty())
                .forEach(address ->
                        entries.add(covering(inUse, address).map(Cidr::toString).orElse(address)));
        return entries;
    }

    private static Stream<String> exceptionsInUse(HostFacts host) {
        return host.unit("kubelet").process().stream()
                .flatMap(kubelet -> Stream.of(
                        kubelet.environment().getOrDefault("NO_PROXY", "").split(",", -1)));
    }

    private static Optional<Cidr> segment(HostFacts host, String address) {
        return host.system().interfaces().stream()
                .filter(line -> line.contains(" " + address + "/"))
                .flatMap(line -> Cidr.parse(line.substring(line.indexOf(' ') + 1)).stream())
                .findFirst();
    }

    private static List<Cidr> ranges(Stream<String> entries) {
        return entries.flatMap(entry -> Cidr.parse(entry).stream()).toList();
    }

    private static Optional<Cidr> covering(List<Cidr> ranges, String address) {
        return ranges.stream()
                .filter(range -> range.contains(address))
                .max(Comparator.comparingInt(Cidr::prefixLength));
    }
}
