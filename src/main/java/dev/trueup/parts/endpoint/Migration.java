package dev.trueup.parts.endpoint;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.EndpointMove;
import dev.trueup.parts.EndpointNames;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StableName;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes a cluster to its endpoint: once the certificates name it and it answers, the kubeconfigs are pointed at it.
 * The restarts, the ConfigMaps and the dropping of the old name are the work of the parts that own them.
 */
record Migration(EndpointMove move, Findings findings) {
    private static final Milestone ANSWERS = new Milestone("endpoint answers", Target.CLUSTER);

    void plan() {
        Situation situation = move.situation();
        List<Host> moving = situation.nodes().stream()
                .filter(host -> !move.misdirectedOn(host).isEmpty())
                .toList();
        if (situation.api().isEmpty()) {
            moving.forEach(host ->
                    findings.defer(host.target(), "its kubeconfigs' server", "the API answers", Disruption.RESTART));
            return;
        }
        planArrival(situation, moving);
        moving.forEach(host -> planRepointing(situation, host));
        planDeparture(situation);
    }

    /** No host is moved to a new endpoint before all have reached it. */
    private void planArrival(Situation situation, List<Host> moving) {
        String endpoint = situation.facts().endpoint();
        boolean unproven = situation.spec().endpoint().isNamed() && !Reach.isReady(situation.controlPlane());
        if (isStored(situation) || (moving.isEmpty() && !unproven)) {
            return;
        }
        Change.Builder change = Change.on(Target.CLUSTER, "wait for " + endpoint)
                .because("nothing is pointed at an endpoint before it answers with this cluster's certificate")
                .follows(Stage.API, VirtualIp.OFFERED)
                .provides(ANSWERS, Stage.ENDPOINT);
        situation.controlPlanes().stream()
                .filter(host -> StaticPod.API_SERVER.isHealthy(host.facts()))
                .forEach(host -> change.follows(Stage.credentials(host)).then(Reach.awaitCertificate(situation, host)));
        List<Host> witnesses = moving.isEmpty() ? List.of(situation.controlPlane()) : moving;
        witnesses.forEach(host -> change.follows(Stage.system(host), Stage.credentials(host)));
        findings.change(change.then(context -> Parallel.map(witnesses, host -> {
            Reach.await(situation, host).run(context);
            return host;
        })));
    }

    private static boolean isStored(Situation situation) {
        return Membership.storedEndpoint(situation.facts().api())
                .equals(Optional.of(situation.facts().endpoint()));
    }

    private void planRepointing(Situation situation, Host host) {
        Map<String, String> servers = move.misdirectedOn(host);
        // Its join writes a new one.
        if (!host.isControlPlane() && Membership.kubeletFlaw(situation, host).isPresent()) {
            return;
        }
        String endpoint = situation.facts().endpoint();
        Change.Builder change = Change.on(host.target(), "point its kubeconfigs at " + endpoint);
        servers.forEach((path, server) -> change.because(path + " points at " + server));
        String former = Stream.concat(
                        EndpointNames.tolerated(move).stream(),
                        servers.values().stream().map(Endpoint::host))
                .distinct()
                .map(name -> name + "\n")
                .collect(Collectors.joining());
        // For a Node that cannot be seen, the record may soon be the only trace of the name that it uses.
        boolean records =
                servers.containsKey(Layout.KUBELET_CONF) || !move.unseenNodes().isEmpty();
        Script script = Scripts.owning(Script.of(Migration.class, "repoint"))
                .with("kubeconfigs", servers.keySet())
                .with("endpoint", endpoint)
                .with("record", records ? Layout.ENDPOINT_MOVED : "")
                .with("record_text", ManagedFiles.HEADER + former);
        change.follows(ANSWERS, Stage.API, Stage.system(host), Stage.credentials(host))
                .then(Reach.await(situation, host))
                .then(RunScript.on(host.name(), script));
        // kubeadm's phases use the administrator's kubeconfig, and publish its server.
        findings.change(host.isControlPlane() ? change.provides(Stage.ENDPOINT) : change);
        findings.defer(
                host.target(), "the restart of what reads them", "its kubeconfigs are rewritten", Disruption.RESTART);
    }

    /** Announces what later rounds take away, or says why it stays. */
    private void planDeparture(Situation situation) {
        Set<String> tolerated = EndpointNames.tolerated(move);
        boolean leavesName = StableName.of(situation).lingers();
        if (move.hasWorkLeft()) {
            Stream<Target> hosts = situation.hosts().stream()
                    .filter(host -> !tolerated.isEmpty()
                            || (leavesName && !StableName.presentAddresses(host).isEmpty()))
                    .map(Host::target);
            // With a proxy, the name is also in what is stored for kubeadm and kube-proxy.
            Stream.concat(hosts, Stream.of(Target.CLUSTER).filter(_ -> !tolerated.isEmpty()))
                    .forEach(target -> findings.defer(
                            target, "the end of the former endpoint", "nothing uses it", Disruption.RESTART));
        } else if (!tolerated.isEmpty()) {
            findings.notice(
                    Target.CLUSTER,
                    "the former endpoint %s is kept for Nodes that are silent or not in the file: %s"
                            .formatted(String.join(", ", tolerated), String.join(", ", move.unseenNodes())));
        }
    }
}
