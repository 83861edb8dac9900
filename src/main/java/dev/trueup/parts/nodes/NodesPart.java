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
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Each host's Node object: that it is this host's, has kubeadm's marks, and is Ready. Other marks are left alone. */
public final class NodesPart implements Part {
    private static final String ROLE = "node-role.kubernetes.io/control-plane";
    private static final String TAINT = ROLE + ":NoSchedule";
    private static final String NO_BALANCER = "node.kubernetes.io/exclude-from-external-load-balancers";
    private static final String CRI_SOCKET = "kubeadm.alpha.kubernetes.io/cri-socket";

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
        for (Host host : situation.hosts()) {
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
        situation.api().stream()
                .flatMap(api -> api.nodes().values().stream())
                .filter(node -> !listed.contains(node.name()))
                .forEach(node -> {
                    if (node.labels().containsKey(ROLE)) {
                        findings.refuse(
                                Target.CLUSTER,
                                "the Node " + node.name() + " is a control plane that the file does not list");
                    } else {
                        findings.notice(
                                Target.CLUSTER, "the Node " + node.name() + " is not in the file; it is left alone");
                    }
                });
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
        Set<String> labels = node.map(found -> found.labels().keySet()).orElse(Set.of());
        List<String> addLabels = host.isControlPlane()
                ? Stream.of(ROLE, NO_BALANCER)
                        .filter(label -> !labels.contains(label))
                        .toList()
                : List.of();
        boolean tainted = node.filter(found -> found.taints().stream()
                        .anyMatch(taint -> taint.identity().equals(TAINT)))
                .isPresent();
        boolean retaint = host.isControlPlane() && tainted == host.spec().isWorker();
        // kubeadm's upgrades read the socket from here before 1.34.
        boolean annotate = !situation.spec().release().hasInstanceConfig()
                && node.filter(found -> found.annotations().containsKey(CRI_SOCKET))
                        .isEmpty();

        Change.Builder change = Change.on(host.target(), "register the Node");
        if (node.isEmpty()) {
            change.because("there is no Node named " + host.name());
        } else {
            change = Change.on(host.target(), "mark the Node");
            for (String label : addLabels) {
                change.because("the label " + label + " is missing");
            }
            if (retaint) {
                change.because("the taint " + TAINT + (tainted ? " keeps work off a worker" : " is missing"));
            }
            if (annotate) {
                change.because("the annotation " + CRI_SOCKET + " is missing");
            }
        }
        ObjectNode metadata = Yaml.object();
        addLabels.forEach(label -> metadata.withObject("/metadata/labels").put(label, ""));
        if (annotate) {
            metadata.withObject("/metadata/annotations").put(CRI_SOCKET, Layout.CRI_SOCKET);
        }
        Script script = Scripts.api(NodesPart.class, "mark-node", situation)
                .with("node", host.name())
                .with("patch", metadata.toString())
                .with("taint", retaint ? TAINT + (tainted ? "-" : "") : "");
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
        if (!node.internalIp().equals(Optional.of(host.address()))) {
            findings.symptom(
                    host.target(),
                    "its Node has the address " + node.internalIp().orElse("(none)") + " instead of " + host.address(),
                    host,
                    Scripts.unitLog("kubelet"));
        }
    }
}
