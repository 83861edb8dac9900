package dev.trueup.parts.nodes;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Joining;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.parts.Membership;
import dev.trueup.parts.NodeAddresses;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Each host's Node object: that it is this host's, has kubeadm's marks and the file's, and is Ready. */
public final class NodesPart implements Part {
    /** CoreDNS tolerates this key with any effect. */
    private static final String CRITICAL_ADDONS = "CriticalAddonsOnly:";

    @Override
    public String name() {
        return "nodes";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        Membership.watch(watchlist);
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        for (Host host : situation.nodes()) {
            refuseMistakenIdentity(situation, host, findings);
            if (situation.api().isEmpty()) {
                findings.defer(host.target(), "its Node", "the API answers", Disruption.RESTART);
                continue;
            }
            planMarks(situation, host, findings);
            Nodes.of(situation, host).ifPresent(node -> examine(situation, host, node, findings));
        }
        Set<String> listed =
                situation.spec().hosts().stream().map(HostSpec::name).collect(Collectors.toSet());
        // A Node that is not in the file may be a home for CoreDNS.
        if (situation
                .api()
                .filter(api -> listed.containsAll(api.nodes().keySet()))
                .isPresent()) {
            refuseHomelessDns(situation.spec(), findings);
        }
    }

    private static void refuseHomelessDns(ClusterSpec spec, Findings findings) {
        Predicate<Mark> tolerated = taint ->
                taint.equals(MarkEdits.CONTROL_PLANE_TAINT) || taint.key().startsWith(CRITICAL_ADDONS);
        boolean homeless = spec.hosts().stream()
                .filter(HostSpec::isNode)
                .allMatch(host -> Mark.in(spec.nodeOf(host)).keySet().stream()
                        .filter(Mark::repels)
                        .anyMatch(tolerated.negate()));
        if (homeless && !spec.dns().disabled()) {
            findings.refuse(
                    Target.CLUSTER,
                    "every host has a taint that CoreDNS does not tolerate; leave one host without, make the effect"
                            + " PreferNoSchedule, or set dns.disabled");
        }
    }

    private static void refuseMistakenIdentity(Situation situation, Host host, Findings findings) {
        Kubeconfig.at(host.facts(), Layout.KUBELET_CONF)
                .flatMap(Kubeconfig::nodeName)
                .filter(name -> !name.equals(host.name()))
                .ifPresent(name -> findings.refuse(
                        host.target(),
                        "is registered as the Node " + name
                                + ", and a Node cannot be renamed; use that name in the file"));
        Nodes.of(situation, host)
                .filter(node -> node.ready() && Membership.isNewcomer(host))
                .filter(node -> !node.machineId().equals(host.facts().system().machineId()))
                .filter(node -> !node.internalIp().equals(Optional.of(host.address())))
                .ifPresent(node -> findings.refuse(
                        host.target(),
                        "another machine (" + node.internalIp().orElse("no address") + ") is Ready under this name"));
    }

    private static void planMarks(Situation situation, Host host, Findings findings) {
        Optional<NodeFact> node = Nodes.of(situation, host);
        Optional<String> awaited = node.isEmpty() ? Joining.awaited(situation, host) : Optional.empty();
        if (awaited.isPresent()) {
            findings.defer(host.target(), "its Node", awaited.get(), Disruption.RESTART);
            return;
        }
        Map<Mark, String> present = node.map(Mark::on).orElse(Map.of());
        if (OwnedMarks.isOfLaterFormat(present)) {
            findings.refuse(
                    host.target(),
                    "its Node was marked by a newer trueup; use that one, or remove " + OwnedMarks.RECORD);
            return;
        }
        MarkEdits edits = new MarkEdits(situation.spec().forKubelet(host.spec()), host.spec(), present);
        Change.Builder change = node.isPresent()
                ? edits.explain(Change.on(host.target(), "mark the Node"), host.name())
                : Change.on(host.target(), "register the Node").because("there is no Node named " + host.name());
        Script script =
                edits.into(Scripts.api(NodesPart.class, "mark-node", situation).with("node", host.name()));
        Host controlPlane = situation.controlPlane();
        findings.change(change.follows(Stage.API, Stage.kubelet(host), Stage.joined(host))
                .follows(Stage.program(controlPlane, "kubectl"), Stage.credentials(controlPlane))
                .then(RunScript.on(controlPlane.name(), script)));
    }

    private static void examine(Situation situation, Host host, NodeFact node, Findings findings) {
        boolean awaitsNetwork = situation.spec().network().plugin() == NetworkSpec.Plugin.NONE
                && node.readyMessage().startsWith("container runtime network not ready");
        if (!node.ready() && awaitsNetwork) {
            findings.notice(host.target(), "its Node stays NotReady until you install a pod network");
        } else if (!node.ready()) {
            findings.symptom(
                    host.target(), "its Node is not Ready: " + node.readyMessage(), host, Scripts.unitLog("kubelet"));
        }
        if (!NodeAddresses.areRegistered(host, node)) {
            String registered = node.internalIps().isEmpty() ? "(none)" : String.join(" and ", node.internalIps());
            findings.symptom(
                    host.target(),
                    "its Node has the address " + registered + " instead of "
                            + String.join(" and ", NodeAddresses.of(host)),
                    host,
                    Scripts.unitLog("kubelet"));
        }
    }
}
