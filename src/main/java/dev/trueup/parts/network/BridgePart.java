package dev.trueup.parts.network;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Membership;
import dev.trueup.parts.NodeAddresses;
import dev.trueup.parts.Nodes;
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
                .unit("firewalld");
        PodRoutes.watch(watchlist);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(BridgePart.class, "probe-network")
                .with(
                        "pod_ranges",
                        spec.network().podRanges().stream().map(Cidr::toString).toList()));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        if (situation.spec().network().plugin() != NetworkSpec.Plugin.BRIDGE) {
            situation.hosts().stream()
                    .filter(host -> host.facts().has(BridgeConfig.FILE) || PodRoutes.areOn(host))
                    .forEach(host -> findings.refuse(
                            host.target(), "runs the bridge network, and a cluster's network.plugin cannot change"));
            return;
        }
        boolean rangesToCome = !situation.nodes().stream()
                .allMatch(host -> Nodes.of(situation, host)
                        .filter(node -> !node.podRanges().isEmpty() && NodeAddresses.areRegistered(host, node))
                        .isPresent());
        for (Host host : situation.nodes()) {
            PodRoutes.checkSegment(situation, host, findings);
            if (host.facts().unit("firewalld").active() && Membership.isNewcomer(host)) {
                findings.notice(
                        host.target(),
                        "firewalld must let the pods' packets through: firewall-cmd --permanent --zone trusted"
                                + situation.spec().network().podRanges().stream()
                                        .map(range -> " --add-source " + range)
                                        .collect(Collectors.joining()));
            }
            List<String> ranges =
                    Nodes.of(situation, host).map(NodeFact::podRanges).orElse(List.of());
            if (ranges.isEmpty()) {
                refuseRival(host, ranges, findings);
                // A Node that registers again may get another range, which its pods must then move to.
                Disruption disruption = host.facts().has(BridgeConfig.FILE) ? Disruption.RESTART : Disruption.NONE;
                findings.defer(host.target(), "its pod network", "its Node has a pod range", disruption);
                continue;
            }
            if (rangesToCome) {
                findings.defer(
                        host.target(), "routes to other nodes", "they have pod ranges and addresses", Disruption.NONE);
            }
            PodRoutes.plan(situation, host, ranges, findings);
            planBridge(host, ranges, findings);
        }
    }

    /** Says whether another configuration is in charge. A plain bridge with the node's ranges does the same job. */
    private static boolean refuseRival(Host host, List<String> ranges, Findings findings) {
        Optional<String> rival = BridgeConfig.rival(host.facts());
        rival.filter(path -> {
                    Set<String> theirs =
                            BridgeConfig.ranges(host.facts().text(path).orElse(""));
                    return theirs.isEmpty()
                            || (ranges.isEmpty() ? Membership.isNewcomer(host) : !theirs.equals(Set.copyOf(ranges)));
                })
                .ifPresent(path -> findings.refuse(
                        host.target(),
                        "has another pod network in " + path + "; set network.plugin: none to keep it, or remove it"));
        return rival.isPresent();
    }

    private static void planBridge(Host host, List<String> ranges, Findings findings) {
        if (refuseRival(host, ranges, findings)) {
            return;
        }
        int mtu = host.facts().reading("mtu").map(Integer::parseInt).orElse(USUAL_MTU);
        JsonNode config = BridgeConfig.wanted(ranges, mtu);
        ManagedFiles files = new ManagedFiles(host)
                .want(
                        BridgeConfig.FILE,
                        config.toPrettyString() + "\n",
                        present -> ConfigTrees.same(BridgeConfig.read(present), config));
        Change.Builder change =
                files.explain(Change.on(host.target(), "give its pods " + String.join(" and ", ranges)));
        // An IPv4 cluster's bridge may have taken an IPv6 address from a router's advertisement.
        boolean ipv6 = ranges.stream().anyMatch(range -> range.contains(":"));
        boolean moved = host.facts().system().interfaces().stream()
                .filter(line -> line.startsWith(BridgeConfig.DEVICE + " "))
                .flatMap(line -> Cidr.parse(line.substring(line.indexOf(' ') + 1)).stream())
                .filter(present -> ipv6 || !present.isIpv6())
                .anyMatch(present -> !ranges.contains(present.toString()));
        if (moved) {
            change.because("its pods have addresses from a range that its Node no longer has")
                    .restarts("the pods on it");
        }
        Script script = moved ? files.before(Script.of(BridgePart.class, "readdress-pods")) : files.script();
        findings.change(change.follows(PodRoutes.routed(host)).then(RunScript.on(host.name(), script)));
    }
}
