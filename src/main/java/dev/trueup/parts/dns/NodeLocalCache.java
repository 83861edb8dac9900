package dev.trueup.parts.dns;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.PodFact;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Addon;
import dev.trueup.parts.AddonPlan;
import dev.trueup.parts.AddonRollout;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import dev.trueup.spec.DnsSpec;
import dev.trueup.spec.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plans the node-local cache and its address on each host. A pod never learns of another name server, so an address
 * that has left the file is served until no kubelet hands it out and no pod has it.
 */
record NodeLocalCache(Situation situation, Findings findings) {
    static final String UNIT = "/etc/systemd/system/trueup-dns-address@.service";
    static final String KUBELET_CONFIG = "/var/lib/kubelet/config.yaml";

    private static final Addon ADDON = Addon.DNS_CACHE;
    private static final Milestone ADDRESSES =
            new Milestone("addresses of the DNS cache", Target.CLUSTER, Milestone.Need.PRECAUTION);
    private static final Milestone OBJECTS = new Milestone("objects of the DNS cache", Target.CLUSTER);
    private static final int PODS_NAMED = 5;

    void plan() {
        Optional<String> wanted = Optional.of(situation.spec().dns().nodeLocal())
                .filter(DnsSpec.NodeLocal::enabled)
                .map(local -> Names.canonical(local.address()));
        Set<String> served =
                new TreeSet<>(situation.api().map(CacheDesign::addressesOf).orElse(List.of()));
        situation.nodes().forEach(host -> served.addAll(host.facts().lines("cache-address")));
        wanted.ifPresent(served::remove);
        List<String> needed = Stream.concat(wanted.stream(), served.stream().filter(this::isStillNeeded))
                .toList();

        if (needed.isEmpty()) {
            situation
                    .api()
                    .ifPresent(api -> findings.change(
                            ADDON.removal(situation, api, ADDON.present(api)).provides(OBJECTS)));
        } else if (situation.spec().dns().disabled()) {
            // Without CoreDNS there is no rendering to take the image from.
            return;
        } else {
            planObjects(new CacheDesign(situation.spec(), needed), wanted);
        }
        situation.nodes().forEach(host -> planAddresses(host, needed));
    }

    private boolean isStillNeeded(String address) {
        List<String> pods = situation.nodes().stream()
                .flatMap(host -> host.facts().lines("asks-" + address).stream())
                .sorted()
                .toList();
        if (!pods.isEmpty()) {
            String named = pods.stream().limit(PODS_NAMED).collect(Collectors.joining(", "));
            findings.notice(
                    Target.CLUSTER,
                    "the DNS cache stays at %s for the pods that were started with it (%s%s); apply again once they are replaced"
                            .formatted(
                                    address,
                                    named,
                                    pods.size() > PODS_NAMED ? " and " + (pods.size() - PODS_NAMED) + " more" : ""));
            return true;
        }
        if (!situation.facts().silent().isEmpty()) {
            findings.notice(Target.CLUSTER, "the DNS cache stays at " + address + " until every host can be asked");
            return true;
        }
        if (situation.api().isPresent() && situation.nodes().stream().noneMatch(host -> mayHandOut(host, address))) {
            return false;
        }
        String what = "the DNS cache at " + address;
        String after = "the kubelets hand out another name server";
        findings.defer(Target.CLUSTER, what, after, Disruption.RESTART);
        situation.nodes().forEach(host -> findings.defer(host.target(), what, after, Disruption.NONE));
        return true;
    }

    private static boolean mayHandOut(Host host, String address) {
        return isConfiguredWith(host, address)
                || host.facts().unit("kubelet").process().stream()
                        .anyMatch(kubelet -> !host.facts()
                                .writtenSince(kubelet, List.of(KUBELET_CONFIG))
                                .isEmpty());
    }

    private static boolean isConfiguredWith(Host host, String address) {
        return Yaml.read(host.facts().text(KUBELET_CONFIG).orElse(""))
                .path("clusterDNS")
                .valueStream()
                .anyMatch(server -> Names.canonical(server.asString("")).equals(address));
    }

    private void planObjects(CacheDesign design, Optional<String> wanted) {
        // A restart of the API server waits for the control plane's kubelet, so the cache can precede the kubelets
        // only while that one is yet to be switched. After that, it has been seen to work.
        boolean switching = situation.facts().api().known().isPresent()
                && wanted.filter(address ->
                                situation.controlPlanes().stream().noneMatch(host -> isConfiguredWith(host, address)))
                        .isPresent();
        boolean planned = AddonPlan.plan(design, situation, findings, change -> {
            change.follows(ADDRESSES).provides(OBJECTS);
            return switching ? change.provides(Stage.DNS_FOR_PODS) : change.follows(Stage.API);
        });
        if (switching) {
            findings.notice(Target.CLUSTER, "pods that already run get the DNS cache only when they are replaced");
            planStart(design, situation.api().orElseThrow());
        }
        if (!planned) {
            ADDON.examineNodes(situation, findings, situation.api().orElseThrow(), _ -> Optional.empty());
        }
    }

    private void planStart(CacheDesign design, ApiFacts api) {
        Map<Boolean, List<PodFact>> pods =
                ADDON.livePods(situation, api).collect(Collectors.partitioningBy(PodFact::ready));
        Set<String> served =
                pods.getOrDefault(true, List.of()).stream().map(PodFact::node).collect(Collectors.toSet());
        List<String> nodes = situation.nodes().stream()
                .map(Host::name)
                .filter(node -> Addon.canReplacePods(situation, api, node) && !served.contains(node))
                .toList();
        if (!nodes.isEmpty()) {
            findings.change(Change.on(Target.CLUSTER, "start " + ADDON.name() + " before pods are pointed at it")
                    .because("it does not answer on " + String.join(", ", nodes))
                    .follows(ADDRESSES, OBJECTS, Stage.PULLS)
                    .provides(Stage.DNS_FOR_PODS)
                    .then(new AddonRollout(design, situation, api).revive(pods.getOrDefault(false, List.of()), nodes)));
        }
    }

    private void planAddresses(Host host, List<String> needed) {
        List<String> enabled = host.facts().lines("cache-address");
        List<String> lacking = needed.stream()
                .filter(address -> !enabled.contains(address)
                        || !host.facts().lines("loopback-address").contains(address))
                .toList();
        ManagedFiles files = new ManagedFiles(host);
        if (needed.isEmpty()) {
            files.unwanted(UNIT);
        } else {
            files.want(UNIT, Resources.text(NodeLocalCache.class, "trueup-dns-address@.service"));
            Change.Builder add = files.explain(Change.on(host.target(), "add the DNS cache's address"));
            lacking.forEach(address -> add.because(address + " is not on lo, now or after a boot"));
            Script script =
                    Scripts.watching(NodeLocalCache.class, "add-addresses").with("addresses", lacking);
            add.follows(Stage.packages(host)).provides(ADDRESSES, Stage.system(host));
            if (findings.change(add.then(RunScript.on(host.name(), files.before(script))))) {
                return;
            }
        }
        List<String> retired =
                enabled.stream().filter(address -> !needed.contains(address)).toList();
        Change.Builder drop = files.explain(Change.on(host.target(), "remove the DNS cache's address"));
        retired.forEach(address -> drop.because(address + " is no longer wanted"));
        Script script = Script.of(NodeLocalCache.class, "drop-addresses").with("addresses", retired);
        findings.change(drop.follows(OBJECTS).then(RunScript.on(host.name(), script.followedBy(files.script()))));
    }
}
