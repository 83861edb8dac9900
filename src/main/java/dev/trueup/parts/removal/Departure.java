package dev.trueup.parts.removal;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Drain;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The changes that take one host, or some of its roles, out of the cluster. Each follows the one before. */
final class Departure {
    private final Situation situation;
    private final Etcd etcd;
    private final Leaver leaver;
    private final Successors successors;
    private final Backups backups;
    private final Findings findings;
    private final String reason;
    private final List<Milestone> before = new ArrayList<>();

    Departure(Situation situation, Leaver leaver, String reason, Backups backups, Findings findings) {
        this.situation = situation;
        this.etcd = Etcd.of(situation);
        this.leaver = leaver;
        this.successors = new Successors(situation, etcd, leaver);
        this.reason = reason;
        this.backups = backups;
        this.findings = findings;
    }

    /** Without both, a Node or a member that is not seen may yet exist. */
    static boolean canBeJudged(Situation situation) {
        return situation.facts().api().known().isPresent()
                && (situation.spec().etcdMembers().isEmpty()
                        || Etcd.of(situation).hasQuorum());
    }

    /** Ends a host's API server the way that lets its requests finish, and its controllers with it. */
    static Script stopControlPlane() {
        return Scripts.stopping(Script.of(Departure.class, "stop-control-plane"));
    }

    /** Says whether the rest of the cluster can do without the leaver now, and otherwise what is waited for. */
    boolean mayBegin(String what) {
        List<String> absent = successors.absent();
        if (!absent.isEmpty()) {
            findings.notice(
                    leaver.target(), what + " is put off until " + String.join(", ", absent) + " can be reached");
            return false;
        }
        announceAftermath();
        Optional<String> awaited = successors.awaited();
        awaited.ifPresent(condition -> findings.defer(leaver.target(), what, condition, worstDisruption()));
        // Whatever else changes in this round may be what takes the leaver out of use.
        before.addAll(List.of(Stage.API, Stage.STORAGE));
        situation.hosts().forEach(host -> before.addAll(List.of(Stage.system(host), Stage.kubelet(host))));
        return awaited.isEmpty();
    }

    /** Whether it waits for a host that this run will not see again. */
    boolean isPutOff() {
        return !successors.absent().isEmpty();
    }

    private Disruption worstDisruption() {
        return leaver.member().isPresent() ? Disruption.QUORUM_MEMBER : Disruption.DRAIN;
    }

    /** So that approving the plan approves what the other hosts do once a Node has gone. */
    void announceAftermath() {
        if (leaver.node().isPresent()) {
            situation
                    .nodes()
                    .forEach(host -> findings.defer(
                            host.target(), "routes to other nodes", leaver.name() + " has left", Disruption.NONE));
        }
    }

    Change.Builder change(String title) {
        return Change.on(leaver.target(), title).because(reason);
    }

    void then(Change.Builder change) {
        Milestone done = new Milestone("departure " + before.size(), leaver.target(), Milestone.Need.STRICT);
        findings.change(change.follows(before.toArray(Milestone[]::new)).provides(done));
        before.add(done);
    }

    Change.Builder drain() {
        return change("drain the Node")
                .disrupts(
                        Disruption.DRAIN,
                        "its pods elsewhere; those without a controller, and emptyDir volumes, are lost")
                .then(Drain.of(situation, leaver.name()));
    }

    /** @param preparations run between the backup and the removal */
    void removeMember(List<Step> preparations) {
        leaver.member().ifPresent(member -> {
            Change.Builder change = change("remove its etcd member")
                    .because((member.up() ? "" : "it is down; ") + "a backup is taken first")
                    .disrupts(Disruption.QUORUM_MEMBER, "etcd's elections, if it leads")
                    .then(backups.before(situation));
            preparations.forEach(change::then);
            then(change.then(etcd.removal(member)));
        });
    }

    Step deleteNode() {
        return RunScript.on(
                situation.controlPlane().name(),
                Scripts.api(Departure.class, "delete-node", situation).with("node", leaver.name()));
    }
}
