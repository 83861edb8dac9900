package dev.trueup.parts.etcd;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.Joining;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Requests;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.StaticPodChange;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Changes etcd's list of members, one entry at a time. A new member is a learner until it has caught up. */
final class MemberChanges {
    /** No member is joining or being replaced. */
    static final Milestone SETTLED = new Milestone("etcd's members settled", Target.CLUSTER, Milestone.Need.PRECAUTION);

    private static final Duration CATCH_UP = Duration.ofMinutes(12);

    private final Etcd etcd;
    private final Situation situation;
    private final Requests requests;
    private final Backups backups;
    private final Findings findings;
    private int turn;

    MemberChanges(Etcd etcd, Requests requests, Backups backups, Findings findings) {
        this.etcd = etcd;
        this.situation = etcd.situation();
        this.requests = requests;
        this.backups = backups;
        this.findings = findings;
    }

    /**
     * Says whether the list is going to grow.
     *
     * @param sponsor the member that takes the others in; empty while there is no quorum
     */
    boolean plan(List<Host> newcomers, Optional<Host> sponsor) {
        boolean promotes = false;
        if (etcd.hasQuorum()) {
            // etcd has room for one learner, and takes none while a voter is down.
            etcd.members().forEach(member -> dropIfUseless(member, newcomers));
            for (Host host : Etcd.hosts(situation)) {
                if (!newcomers.contains(host)
                        && etcd.at(host).filter(EtcdMember::learner).isPresent()) {
                    promotes = true;
                    findings.change(inTurn(Change.on(host.target(), "promote the etcd learner"))
                            .because("it has joined, but has no vote")
                            .provides(Stage.STORAGE, Stage.API)
                            .then(promotion(host, sponsor.orElseThrow())));
                }
            }
        }
        Optional<String> obstacle = Joining.obstacle(etcd);
        for (Host host : newcomers) {
            if (obstacle.isEmpty()) {
                join(host, sponsor.orElseThrow(), isOutnumbered(newcomers));
            } else {
                findings.defer(host.target(), "its etcd member", obstacle.get(), Disruption.QUORUM_MEMBER);
                Joining.blockers(etcd).forEach(member -> checkBlocker(host, member));
            }
        }
        return promotes || !newcomers.isEmpty();
    }

    private void checkBlocker(Host host, EtcdMember member) {
        boolean listed =
                situation.spec().hosts().stream().anyMatch(other -> other.name().equals(member.name()));
        if (listed ? situation.facts().silent().containsKey(member.name()) : !requests.removes(member.toString())) {
            findings.failCheck(
                    host.target(),
                    "etcd takes no new member while %s is down; bring it back, or take it out of the file and pass --prune"
                            .formatted(member));
        }
    }

    private void dropIfUseless(EtcdMember member, List<Host> newcomers) {
        Optional<Host> host =
                etcd.hostOf(member).filter(found -> situation.spec().isEtcdMember(found.spec()));
        if (host.filter(newcomers::contains).isPresent()) {
            Change.Builder change = Change.on(host.get().target(), "remove the earlier etcd member")
                    .because(member.learner() ? "it is a learner that does not run" : "its data are gone");
            if (!member.learner()) {
                change.then(backups.before(situation));
            }
            findings.change(inTurn(change).then(etcd.removal(member)));
        } else if (host.isEmpty() && member.learner()) {
            findings.change(inTurn(Change.on(Target.CLUSTER, "remove the etcd learner " + member))
                    .because("no host that can be asked is going to finish its join")
                    .then(etcd.removal(member)));
        }
    }

    /** Then the quorum may be that of an etcd which began anew on an empty disk, and the others' data the real ones. */
    private boolean isOutnumbered(List<Host> newcomers) {
        return newcomers.stream()
                        .filter(host ->
                                Etcd.holdsData(host.facts()) && etcd.at(host).isEmpty())
                        .filter(host -> host.facts().reading("etcd-removed").isEmpty())
                        .count()
                >= Math.max(1, etcd.voters().size());
    }

    private void join(Host host, Host sponsor, boolean outnumbered) {
        HostFacts facts = host.facts();
        StaticPodChange pod = new StaticPodChange(StaticPod.ETCD, situation, host, "join etcd").disturbsNobody();
        pod.rewriteManifest(Etcd.holdsData(facts) ? "it is no member; its old data are set aside" : "it is no member");
        if (facts.has(Layout.ETCD_MEMBER)
                || facts.has(Layout.manifest(StaticPod.ETCD.name()))
                || Membership.hasSeenApi(host)) {
            pod.change()
                    .then(RunScript.on(
                            host.name(), Scripts.owning(Scripts.watching(EtcdPart.class, "set-data-aside"))));
        }
        if (outnumbered && Etcd.holdsData(facts)) {
            pod.change()
                    .needsConsent(Consent.DATA_LOSS)
                    .because("make sure that " + sponsor.name() + " has the data that count");
        }
        etcd.at(sponsor)
                .filter(member -> !member.peerUrl().equals(EtcdMember.peerUrl(sponsor.address())))
                .ifPresent(member -> findings.failCheck(
                        sponsor.target(),
                        "its member is registered at " + member.peerUrl()
                                + ", where others cannot join it; correct that with etcdctl member update"));
        pod.noteLostFiles();
        pod.beforeManifest(towards(sponsor, host, "add-learner"));
        if (situation.spec().isStacked()
                && facts.has(Layout.manifest(StaticPod.API_SERVER.name()))
                && !StaticPod.API_SERVER.isHealthy(facts)) {
            // Behind an API server without etcd, the kubelet takes minutes to start a pod, or never replaces one.
            pod.beforeManifest(Script.of(EtcdPart.class, "pause-api-server"));
            pod.withVariable("kubelet_patience", "5");
        }
        pod.withVariable(
                "kubeadm_etcd_config",
                KubeadmConfig.forEtcd(
                        situation.spec(),
                        Scripts.circumstances(situation.on(host)),
                        Map.of("initial-cluster", "@MEMBERS@", "initial-cluster-state", "existing")));
        pod.afterwards(promotion(host, sponsor));
        inTurn(pod.change()).follows(Stage.credentials(sponsor));
        pod.plan(findings, Stage.STORAGE, Stage.API);
    }

    private static Step promotion(Host host, Host sponsor) {
        return RunScript.on(host.name(), towards(sponsor, host, "promote-learner"))
                .within(CATCH_UP);
    }

    private static Script towards(Host sponsor, Host host, String script) {
        return Etcd.functions(Script.of(EtcdPart.class, script))
                .with("etcd_url", EtcdMember.clientUrl(sponsor.address()))
                .with("peer_url", EtcdMember.peerUrl(host.address()))
                .with("member_name", host.name());
    }

    private Change.Builder inTurn(Change.Builder change) {
        return change.follows(MemberRestart.REVIVED, turn(turn)).provides(turn(++turn), SETTLED);
    }

    private static Milestone turn(int number) {
        return new Milestone("etcd's change of members " + number, Target.CLUSTER, Milestone.Need.PRECAUTION);
    }
}
