package dev.trueup.parts.network;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.NodeAddresses;
import dev.trueup.parts.Services;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Resources;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The routes to other nodes' pods, and the firewall rules that let the pods' packets through, in each family. */
final class PodRoutes {
    private static final String UNIT = "trueup-network";
    private static final String UNIT_FILE = "/etc/systemd/system/trueup-network.service";
    private static final String SCRIPT = "/etc/trueup/network.sh";
    private static final String SETTINGS = "/etc/trueup/network.env";
    private static final String ROUTES = "/etc/trueup/routes";

    private PodRoutes() {}

    static void watch(Watchlist watchlist) {
        watchlist.read(UNIT_FILE, SCRIPT, SETTINGS, ROUTES).unit(UNIT);
    }

    /** They come before the bridge, so an interrupted install may have nothing else. */
    static boolean areOn(Host host) {
        return host.facts().has(UNIT_FILE);
    }

    static Milestone routed(Host host) {
        return new Milestone("routes", host.target());
    }

    static void checkSegment(Situation situation, Host host, Findings findings) {
        if (host.equals(situation.controlPlane())) {
            return;
        }
        for (String controlPlane : NodeAddresses.of(situation.controlPlane())) {
            List<Cidr> segments = host.facts().lines("on-link").stream()
                    .flatMap(route -> Cidr.parse(withPrefix(route)).stream())
                    .filter(segment -> segment.isIpv6() == Names.isIpv6(controlPlane))
                    .toList();
            if (!segments.isEmpty() && segments.stream().noneMatch(segment -> segment.contains(controlPlane))) {
                findings.failCheck(
                        host.target(),
                        "is not on the same network segment as " + controlPlane
                                + ", which network.plugin: bridge needs;"
                                + " set nodeAddress, or use network.plugin: none with a pod network of your own");
            }
        }
    }

    /** iproute2 prints a route to one address without a length. */
    private static String withPrefix(String route) {
        return route.contains("/") ? route : route + (Names.isIpv6(route) ? "/128" : "/32");
    }

    static void plan(Situation situation, Host host, List<String> ownRanges, Findings findings) {
        List<String> routes = situation.api().orElseThrow().nodes().values().stream()
                .filter(node -> !node.name().equals(host.name()))
                .flatMap(PodRoutes::routesTo)
                .toList();
        Change.Builder change = Change.on(host.target(), "route the pods' traffic");
        Set<String> present = Set.copyOf(host.facts().lines("route"));
        List<String> missing = routes.stream()
                .filter(route -> !present.contains(route))
                .map(route -> route.replace(" ", " via "))
                .toList();
        if (!missing.isEmpty()) {
            change.because("no route to " + String.join(", ", missing));
        }
        Set<String> wanted = Set.copyOf(routes);
        host.facts().lines("own-route").stream()
                .filter(route -> !wanted.contains(route))
                .forEach(route -> change.because("the route to " + route.replace(" ", " via ") + " leads to no Node"));
        List<Cidr> podRanges = situation.spec().network().podRanges();
        podRanges.stream()
                .filter(range -> !host.facts().lines("pod-rules").contains(range.toString()))
                .forEach(range ->
                        change.because("the firewall does not forward and masquerade for the pods of " + range));
        String settings =
                "POD_RANGE=%s\nNODE_RANGE=%s\n".formatted(NetworkSpec.joined(podRanges), String.join(",", ownRanges));
        ManagedFiles files = new ManagedFiles(host)
                .want(UNIT_FILE, Resources.text(PodRoutes.class, "trueup-network.service"))
                .want(SCRIPT, Resources.text(PodRoutes.class, "network.sh"))
                .want(SETTINGS, settings)
                .want(ROUTES, routes.stream().map(route -> route + "\n").collect(Collectors.joining()));
        findings.change(Services.oneShot(host, UNIT, files, change)
                .follows(Stage.packages(host), Stage.system(host))
                .provides(routed(host)));
    }

    /** "RANGE GATEWAY" for each of a Node's ranges in whose family it has an address. */
    private static Stream<String> routesTo(NodeFact node) {
        return node.podRanges().stream()
                .flatMap(range -> node.internalIps().stream()
                        .filter(address -> Names.isIpv6(address) == range.contains(":"))
                        .limit(1)
                        .map(address -> range + " " + address));
    }
}
