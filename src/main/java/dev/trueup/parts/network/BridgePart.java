package dev.trueup.parts.network;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Services;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The bridge pod network: a bridge on each host, and a route to every other node's range over the shared segment. */
public final class BridgePart implements Part {
    private static final String UNIT = "trueup-network";
    private static final String UNIT_FILE = "/etc/systemd/system/trueup-network.service";
    private static final String SCRIPT = "/etc/trueup/network.sh";
    private static final String SETTINGS = "/etc/trueup/network.env";
    private static final String ROUTES = "/etc/trueup/routes";
    private static final int USUAL_MTU = 1500;

    @Override
    public String name() {
        return "network";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist
                .read(
                        BridgeConfig.FOLDER + "/*.conf",
                        BridgeConfig.FOLDER + "/*.conflist",
                        BridgeConfig.FOLDER + "/*.json")
                .unit("firewalld")
                .read(UNIT_FILE, SCRIPT, SETTINGS, ROUTES)
                .unit(UNIT);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(BridgePart.class, "probe-network")
                .with("pod_range", spec.network().pods().toString()));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        if (situation.spec().network().plugin() != NetworkSpec.Plugin.BRIDGE) {
            situation.hosts().stream()
                    .filter(host -> host.facts().has(BridgeConfig.FILE))
                    .forEach(host -> findings.refuse(
                            host.target(), "runs the bridge network, and a cluster's network.plugin cannot change"));
            return;
        }
        boolean rangesToCome = situation.hosts().stream()
                .anyMatch(host -> range(situation, host).isEmpty()
                        || !Nodes.of(situation, host)
                                .flatMap(NodeFact::internalIp)
                                .equals(Optional.of(host.address())));
        for (Host host : situation.hosts()) {
            checkSegment(situation, host, findings);
            if (host.facts().unit("firewalld").active() && Membership.isNewcomer(host)) {
                findings.notice(
                        host.target(),
                        "firewalld must let the pods' packets through: firewall-cmd --permanent --zone trusted --add-source "
                                + situation.spec().network().pods());
            }
            Optional<String> range = range(situation, host);
            if (range.isEmpty()) {
                refuseRival(host, Optional.empty(), findings);
                // A Node that registers again may get another range, which its pods must then move to.
                Disruption disruption = host.facts().has(BridgeConfig.FILE) ? Disruption.RESTART : Disruption.NONE;
                findings.defer(host.target(), "its pod network", "its Node has a pod range", disruption);
                continue;
            }
            if (rangesToCome) {
                findings.defer(
                        host.target(), "routes to other nodes", "they have pod ranges and addresses", Disruption.NONE);
            }
            planRoutes(situation, host, range.get(), findings);
            planBridge(host, range.get(), findings);
        }
    }

    private static Optional<String> range(Situation situation, Host host) {
        return Nodes.of(situation, host)
                .flatMap(node -> node.podRanges().stream().findFirst());
    }

    private static Milestone routed(Host host) {
        return new Milestone("routes", host.target());
    }

    private static void checkSegment(Situation situation, Host host, Findings findings) {
        String controlPlane = situation.controlPlane().address();
        List<Cidr> segments = host.facts().lines("on-link").stream()
                .flatMap(route -> Cidr.parse(route.contains("/") ? route : route + "/32").stream())
                .toList();
        if (!host.isControlPlane()
                && !segments.isEmpty()
                && segments.stream().noneMatch(segment -> segment.contains(controlPlane))) {
            findings.failCheck(
                    host.target(),
                    "is not on the same network segment as " + controlPlane + ", which network.plugin: bridge needs;"
                            + " set nodeAddress, or use network.plugin: none with a pod network of your own");
        }
    }

    /** Says whether another configuration is in charge. A plain bridge with the node's range does the same job. */
    private static boolean refuseRival(Host host, Optional<String> range, Findings findings) {
        Optional<String> rival = BridgeConfig.rival(host.facts());
        rival.filter(path -> {
                    Optional<String> theirs = host.facts().text(path).flatMap(BridgeConfig::range);
                    return theirs.isEmpty()
                            || (range.isPresent() ? !theirs.equals(range) : Membership.isNewcomer(host));
                })
                .ifPresent(path -> findings.refuse(
                        host.target(),
                        "has another pod network in " + path + "; set network.plugin: none to keep it, or remove it"));
        return rival.isPresent();
    }

    private static void planBridge(Host host, String range, Findings findings) {
        if (refuseRival(host, Optional.of(range), findings)) {
            return;
        }
        int mtu = host.facts().reading("mtu").map(Integer::parseInt).orElse(USUAL_MTU);
        JsonNode config = BridgeConfig.wanted(range, mtu);
        ManagedFiles files = new ManagedFiles(host)
                .want(
                        BridgeConfig.FILE,
                        config.toPrettyString() + "\n",
                        present -> ConfigTrees.same(BridgeConfig.read(present), config));
        Change.Builder change = files.explain(Change.on(host.target(), "give its pods " + range));
        boolean moved = host.facts().system().interfaces().stream()
                .filter(line -> line.startsWith(BridgeConfig.DEVICE + " "))
                .flatMap(line -> Cidr.parse(line.substring(line.indexOf(' ') + 1)).stream())
                .anyMatch(present -> !present.toString().equals(range));
        if (moved) {
            change.because("its pods have addresses from a range that its Node no longer has")
                    .restarts("the pods on it");
        }
        Script script = moved ? files.before(Script.of(BridgePart.class, "readdress-pods")) : files.script();
        findings.change(change.follows(routed(host)).then(RunScript.on(host.name(), script)));
    }

    private static void planRoutes(Situation situation, Host host, String range, Findings findings) {
        List<String> routes = situation.api().orElseThrow().nodes().values().stream()
                .filter(node -> !node.name().equals(host.name()))
                .flatMap(node -> node.podRanges().stream()
                        .findFirst()
                        .flatMap(pods -> node.internalIp().map(ip -> pods + " " + ip))
                        .stream())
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
        if (host.facts().reading("pod-rules").isEmpty()) {
            change.because("the firewall does not forward and masquerade for the pods");
        }
        String settings = "POD_RANGE=%s\nNODE_RANGE=%s\n"
                .formatted(situation.spec().network().pods(), range);
        ManagedFiles files = new ManagedFiles(host)
                .want(UNIT_FILE, Resources.text(BridgePart.class, "trueup-network.service"))
                .want(SCRIPT, Resources.text(BridgePart.class, "network.sh"))
                .want(SETTINGS, settings)
                .want(ROUTES, routes.stream().map(route -> route + "\n").collect(Collectors.joining()));
        findings.change(Services.oneShot(host, UNIT, files, change)
                .follows(Stage.packages(host), Stage.system(host))
                .provides(routed(host)));
    }
}
