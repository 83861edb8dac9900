package dev.trueup.parts.pki;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Requests;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The control plane's certificates, keys and kubeconfigs, and that every host trusts the same CA. */
public final class PkiPart implements Part {
    static final List<String> KUBECONFIGS = Stream.of(
                    "admin", "super-admin", "kubelet", "controller-manager", "scheduler")
            .map(name -> Layout.CONFIG + "/" + name + ".conf")
            .toList();

    private final Requests requests;

    public PkiPart(Requests requests) {
        this.requests = requests;
    }

    @Override
    public String name() {
        return "pki";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        Membership.watch(watchlist);
        if (host.isControlPlane()) {
            watchlist
                    .read(Layout.certificate("*"), Layout.certificate("etcd/*"), Layout.PKI + "/sa.pub")
                    .stat(Layout.key("*"), Layout.key("etcd/*"))
                    .program("openssl");
        }
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return host.isControlPlane() ? Optional.of(Script.of(PkiPart.class, "probe-keys")) : Optional.empty();
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Host controlPlane = situation.controlPlane();
        situation.hosts().forEach(host -> refuseStranger(situation, host, findings));
        PkiRepair repair = new PkiRepair(situation);
        if (repair.reasons.isEmpty()) {
            return;
        }
        boolean hasData = controlPlane.facts().has(Layout.ETCD_MEMBER);
        if (!repair.canSign() && (hasData || refuseOrphans(situation, findings))) {
            if (hasData) {
                findings.refuse(
                        controlPlane.target(),
                        "holds etcd's data, but not a usable " + Layout.CA + " and ca.key; a new CA would lock every"
                                + " node out, so restore both from a backup");
            }
            return;
        }
        boolean first = !hasData && !repair.canSign();
        Change.Builder change = Change.on(
                        controlPlane.target(), (first ? "create" : "repair") + " certificates and kubeconfigs")
                .because(first ? List.of("no host holds a CA for this cluster") : repair.reasons);
        if (hasData && !repair.lostKeys.isEmpty()) {
            change.needsConsent(Consent.NEW_KEYS)
                    .because("whatever was signed for " + String.join(", ", repair.lostKeys) + " stops being valid");
            findings.defer(Target.CLUSTER, "the add-ons' tokens", "the keys are replaced", Disruption.RESTART);
        }
        explainRestarts(controlPlane.facts(), repair, change);
        findings.change(change.follows(Stage.program(controlPlane, "kubeadm"))
                .provides(Stage.credentials(controlPlane))
                .then(RunScript.on(controlPlane.name(), script(situation, repair))));
    }

    private static void refuseStranger(Situation situation, Host host, Findings findings) {
        Optional<String> other = Membership.otherCluster(situation.spec(), host.facts());
        if (other.isPresent()) {
            findings.refuse(
                    host.target(),
                    "belongs to another cluster, named " + other.get() + "; a cluster cannot be renamed");
        } else if (Membership.differ(host.facts(), situation.controlPlane().facts())) {
            findings.refuse(
                    host.target(),
                    "belongs to another cluster: its CA differs from that of %s; to take it over, run trueup reset --limit %s"
                            .formatted(situation.controlPlane().name(), host.name()));
        }
    }

    /** Refuses each worker that trusts a CA for which the control plane cannot sign, and says whether there is one. */
    private static boolean refuseOrphans(Situation situation, Findings findings) {
        List<Host> orphans = situation.workersOnly().stream()
                .filter(host -> Membership.authority(host.facts()).isPresent())
                .toList();
        orphans.forEach(host -> findings.refuse(
                host.target(),
                "belongs to another cluster, or to one whose CA %s has lost, so no CA is created; restore %1$s, or run trueup reset --limit %s"
                        .formatted(situation.controlPlane().name(), host.name())));
        return !orphans.isEmpty();
    }

    /** The restart itself is the next round's, when the static pod is seen to be older than the file. */
    private static void explainRestarts(HostFacts host, PkiRepair repair, Change.Builder change) {
        Set<String> rewritten = new HashSet<>(repair.discard);
        rewritten.addAll(repair.restore.keySet());
        new TreeMap<>(host.staticPods()).forEach((name, process) -> {
            if (!Collections.disjoint(StaticPod.inputs(process.arguments()), rewritten)) {
                change.disrupts(StaticPod.disruption(name), name);
            }
        });
        if (rewritten.contains(Layout.KUBELET_CONF) && host.unit("kubelet").active()) {
            change.restarts("kubelet");
        }
    }

    private static Script script(Situation situation, PkiRepair repair) {
        return Scripts.phases(PkiPart.class, "repair-pki", situation)
                .with("discard", repair.discard)
                .with("ca_text", repair.restore.getOrDefault(Layout.CA, ""))
                .with("sa_text", repair.restore.getOrDefault(Layout.PKI + "/sa.pub", ""));
    }
}
