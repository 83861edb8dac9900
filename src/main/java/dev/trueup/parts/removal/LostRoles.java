package dev.trueup.parts.removal;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Cleaning;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import java.util.List;
import java.util.Optional;

/** Takes away what a host of the file has of roles that the file no longer gives it. */
record LostRoles(Situation situation, Host host, Backups backups) {
    private static final String ETCD_PKI = Layout.PKI + "/etcd";
    private static final String ETCD_PEER = Layout.certificate("etcd/peer");
    private static final String ETCD_MANIFEST = Layout.manifest(StaticPod.ETCD.name());
    private static final String API_MANIFEST = Layout.manifest(StaticPod.API_SERVER.name());
    private static final String SIGNING_KEY = Layout.key("sa");

    static void watch(Watchlist watchlist) {
        watchlist.stat(ETCD_PEER, ETCD_MANIFEST, API_MANIFEST, SIGNING_KEY);
    }

    /** An etcd folder on a host without kubeadm's certificates for it is somebody else's. */
    static boolean heldMember(Host host) {
        return host.facts().has(ETCD_PEER);
    }

    void plan(Findings findings) {
        if (Membership.differ(host.facts(), situation.controlPlane().facts())) {
            return;
        }
        if (!host.spec().isNode()) {
            planLeavingTheNodes(findings);
        }
        boolean lostControlPlane = !host.isControlPlane()
                && (host.facts().has(API_MANIFEST) || host.facts().has(SIGNING_KEY));
        boolean needsNoMember = managesEtcd() && !situation.spec().isEtcdMember(host.spec());
        Optional<EtcdMember> member = needsNoMember ? Etcd.of(situation).at(host) : Optional.empty();
        boolean hasEtcdFiles = needsNoMember
                && heldMember(host)
                && (!host.isControlPlane()
                        || host.facts().has(ETCD_MANIFEST)
                        || host.facts().has(Layout.ETCD_MEMBER));
        if (!lostControlPlane && member.isEmpty() && !hasEtcdFiles) {
            return;
        }
        if (!Departure.canBeJudged(situation)) {
            findings.defer(
                    host.target(), "the end of its old role", "the API and etcd answer", Disruption.QUORUM_MEMBER);
            return;
        }
        Leaver leaver =
                new Leaver(host.name(), Optional.of(host.address()), Optional.empty(), member, lostControlPlane);
        planEnd(leaver, hasEtcdFiles, findings);
    }

    private void planEnd(Leaver leaver, boolean hasEtcdFiles, Findings findings) {
        Departure departure =
                new Departure(situation, leaver, "the file no longer gives it that role", backups, findings);
        if (leaver.hasDeadMember()) {
            departure.removeMember(List.of());
        }
        if (!departure.mayBegin("the end of its old role")) {
            return;
        }
        if (leaver.controlPlane()) {
            Script script = Departure.stopControlPlane()
                    .followedBy(Scripts.owning(Script.of(LostRoles.class, "drop-control-plane")))
                    .with("manages_etcd", Boolean.toString(managesEtcd()));
            departure.then(departure
                    .change("take the control plane and its keys away")
                    .restarts("the API's connections to it, on other control planes")
                    .then(RunScript.on(host.name(), script)));
            findings.defer(host.target(), "its way to the API", "its own API server has gone", Disruption.RESTART);
        }
        if (leaver.hasLiveMember()) {
            departure.removeMember(List.of());
        }
        if (hasEtcdFiles) {
            Script script = Scripts.owning(Scripts.watching(Script.of(LostRoles.class, "drop-etcd")
                            .using(Script.of(Etcd.class, "etcd/set-data-aside"))))
                    .with("unneeded_keys", host.isControlPlane() ? "" : ETCD_PKI);
            departure.then(departure.change("set etcd's data aside").then(RunScript.on(host.name(), script)));
        }
    }

    /** The drain comes before the kubelet is made to stand alone, which ends the pods. */
    private void planLeavingTheNodes(Findings findings) {
        if (situation.api().isEmpty()) {
            if (host.facts().has(Layout.KUBELET_CONF)) {
                findings.defer(host.target(), "the end of its Node", "the API answers", Disruption.DRAIN);
            }
            return;
        }
        String reason = "a host that only runs etcd is no Node";
        Optional<NodeFact> node = Nodes.of(situation, host);
        Leaver leaver = new Leaver(host.name(), Optional.of(host.address()), node, Optional.empty(), false);
        Departure departure = new Departure(situation, leaver, reason, backups, findings);
        if (node.isPresent()) {
            departure.announceAftermath();
            findings.change(departure.drain().provides(Stage.credentials(host)));
        }
        Change.Builder change = Change.on(
                        host.target(), node.isPresent() ? "delete the Node" : "drop its Node's credentials")
                .follows(Stage.API, Stage.credentials(host), Stage.kubelet(host));
        if (node.isPresent() || host.facts().has(Layout.KUBELET_CONF)) {
            Script script = Scripts.owning(Script.of(LostRoles.class, "drop-node"))
                    .using(Cleaning.networkFunctions(situation.spec()));
            change.because(reason).then(RunScript.on(host.name(), script));
            node.ifPresent(_ -> change.then(departure.deleteNode()));
        }
        findings.change(change);
    }

    private boolean managesEtcd() {
        return !situation.spec().etcdMembers().isEmpty();
    }
}
