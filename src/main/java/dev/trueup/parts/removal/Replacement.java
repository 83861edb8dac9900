package dev.trueup.parts.removal;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Cleaning;
import dev.trueup.parts.Drain;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Takes a host of the file apart, so that the later rounds install it again. From the first step that cannot be
 * undone the host bears the intent, and any apply carries it out.
 */
final class Replacement {
    private static final String UNDER_WAY = Intents.FOLDER + "/replace";
    private static final String CORDON_AGAIN = Intents.FOLDER + "/cordon";

    private final Set<String> requested;
    private final Set<String> takenApart = ConcurrentHashMap.newKeySet();

    Replacement(Set<String> requested) {
        this.requested = requested;
    }

    static void watch(Watchlist watchlist) {
        watchlist.stat(UNDER_WAY, CORDON_AGAIN);
    }

    /** While the cluster is down, the host may be what it needs to come back. */
    Set<String> withheld(Situation situation) {
        return due(situation)
                .filter(host -> refusal(situation, host).isEmpty())
                .filter(host -> !situation.spec().isEtcdMember(host.spec())
                        || Etcd.of(situation.without(Set.of(host.name()))).hasQuorum())
                .map(host -> Set.of(host.name()))
                .orElse(Set.of());
    }

    /** One at a time, and one that was begun comes first. */
    private Optional<Host> due(Situation situation) {
        return situation.hosts().stream()
                .filter(host -> host.facts().has(UNDER_WAY))
                .findFirst()
                .or(() -> situation.hosts().stream()
                        .filter(host -> requested.contains(host.name()) && !takenApart.contains(host.name()))
                        .findFirst());
    }

    void plan(Situation situation, Backups backups, Findings findings) {
        requested.stream()
                .filter(situation.facts().silent()::containsKey)
                .filter(name -> !takenApart.contains(name))
                .forEach(name -> findings.refuse(
                        Target.host(name),
                        "cannot be replaced while it cannot be reached; reinstall it and apply, or take it out of the"
                                + " file and apply --prune"));
        Optional<Host> due = due(situation);
        due.ifPresent(host -> refusal(situation, host)
                .ifPresentOrElse(
                        why -> findings.refuse(host.target(), "cannot be replaced: " + why),
                        () -> planTakingApart(situation, host, backups, findings)));
        situation.hosts().stream()
                .filter(host -> host.facts().has(CORDON_AGAIN) && !due.equals(Optional.of(host)))
                .forEach(host -> planCordon(situation, host, findings));
    }

    private static Optional<String> refusal(Situation situation, Host host) {
        if (!situation.isBorn()) {
            return Optional.of("there is no cluster yet");
        }
        if (host.isControlPlane()
                && situation.controlPlanes().stream()
                        .allMatch(other -> other.equals(host) || Membership.isNewcomer(other))) {
            return Optional.of("it is the only control plane that runs; add another first");
        }
        if (situation.spec().etcdMembers().equals(List.of(host.spec()))) {
            return Optional.of("it is the only member of etcd; add another first");
        }
        HostFacts reference =
                situation.without(Set.of(host.name())).controlPlane().facts();
        if (Membership.otherCluster(situation.spec(), host.facts()).isPresent()
                || Membership.differ(host.facts(), reference)) {
            return Optional.of(
                    "it belongs to another cluster; to take it over, run trueup reset --limit " + host.name());
        }
        return Optional.empty();
    }

    private void planTakingApart(Situation whole, Host host, Backups backups, Findings findings) {
        Situation rest = whole.without(Set.of(host.name()));
        if (!Departure.canBeJudged(rest)) {
            announceReturn(rest, host, findings);
            return;
        }
        Optional<NodeFact> node = Nodes.of(rest, host);
        Leaver leaver = new Leaver(
                host.name(),
                Optional.of(host.address()),
                node,
                Etcd.of(rest).at(host),
                host.facts().staticPod(StaticPod.API_SERVER.name()).isPresent());
        String reason = host.facts().has(UNDER_WAY) ? "a replacement of it was begun" : "--replace names it";
        Departure departure = new Departure(rest, leaver, reason, backups, findings);
        if (!departure.isPutOff()) {
            announceReturn(rest, host, findings);
        }
        Step intend = Intents.edit(
                host,
                node.filter(Drain::isCordonedByOthers).isPresent()
                        ? List.of(CORDON_AGAIN, UNDER_WAY)
                        : List.of(UNDER_WAY),
                List.of());
        Step stop = RunScript.on(host.name(), Departure.stopControlPlane());
        if (leaver.hasDeadMember()) {
            departure.removeMember(List.of(intend));
        }
        if (!departure.mayBegin("its replacement")) {
            return;
        }
        node.ifPresent(_ -> departure.then(departure.drain()));
        if (leaver.hasLiveMember()) {
            departure.removeMember(List.of(intend, stop));
        }
        boolean heldMember = !whole.spec().etcdMembers().isEmpty() && LostRoles.heldMember(host);
        departure.then(departure
                .change("clean the host")
                .restarts("everything of Kubernetes on it")
                .then(intend)
                .then(stop)
                .then(RunScript.on(host.name(), Cleaning.keepingIntents(whole.spec(), heldMember))
                        .within(Cleaning.DEADLINE)));
        departure.then(departure
                .change(node.isPresent() ? "delete the Node" : "release the host")
                .then(departure.deleteNode())
                .then(_ -> takenApart.add(host.name()))
                .then(Intents.edit(host, List.of(), List.of(UNDER_WAY))));
    }

    /** So that approving the plan approves the later rounds. */
    private static void announceReturn(Situation rest, Host host, Findings findings) {
        findings.defer(host.target(), "its new installation", "it has been cleaned", Disruption.QUORUM_MEMBER);
        findings.defer(Target.CLUSTER, "the new join of " + host.name(), "it has been cleaned", Disruption.NONE);
        if (host.spec().isNode() && Nodes.of(rest, host).isEmpty()) {
            rest.nodes()
                    .forEach(other -> findings.defer(
                            other.target(), "routes to other nodes", host.name() + " has joined", Disruption.NONE));
        }
    }

    /** A person's cordon goes with the old Node, and is put on the new one in the round after its join. */
    private static void planCordon(Situation situation, Host host, Findings findings) {
        Change.Builder change = Change.on(host.target(), "cordon the new Node")
                .because("the one that it replaces was cordoned")
                .follows(Stage.API, Stage.joined(host));
        if (host.spec().isNode()) {
            change.then(RunScript.on(
                    situation.controlPlane().name(),
                    Scripts.api(Replacement.class, "cordon-again", situation).with("node", host.name())));
        }
        if (!host.spec().isNode() || Nodes.of(situation, host).isPresent()) {
            findings.change(change.then(Intents.edit(host, List.of(), List.of(CORDON_AGAIN))));
        } else {
            findings.defer(host.target(), "its cordon", "it has a Node", Disruption.NONE);
        }
    }
}
