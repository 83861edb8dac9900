package dev.trueup.workflow;

import dev.trueup.engine.Change;
import dev.trueup.engine.Events;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Round;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.TrustStore;
import dev.trueup.remote.Script;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Takes a cluster off its hosts, and leaves whatever else is on them. */
final class Reset {
    private static final Duration DEADLINE = Duration.ofMinutes(10);
    private static final Milestone WORKERS_GONE = new Milestone("workers gone", Target.CLUSTER);

    private Reset() {}

    static Plan plan(ClusterSpec spec, Facts facts, Scope scope) {
        Findings findings = new Findings();
        Map<String, String> skipped = new TreeMap<>();
        facts.silent().forEach((name, silence) -> {
            if (scope.covers(Target.host(name)) && silence.unreachable()) {
                skipped.put(name, silence.reason());
            } else if (scope.covers(Target.host(name))) {
                findings.failAccess(Target.host(name), silence.reason());
            }
        });
        List<Host> hosts = Host.observed(spec, facts);
        Optional<Host> controlPlane =
                hosts.stream().filter(Host::isControlPlane).findFirst();
        for (Host host : hosts) {
            if (!scope.covers(host.target())) {
                continue;
            }
            // Naming a host is the way to say that it is meant, whichever cluster it is in.
            if (scope.limit().isEmpty() && isStranger(spec, host, controlPlane)) {
                findings.refuse(
                        host.target(),
                        "is not known to belong to this cluster; name it with --limit if it is really to be reset");
            } else if (findings.change(change(spec, host)) && !scope.covers(Target.CLUSTER)) {
                findings.notice(host.target(), "its Node stays in the API until you delete it or apply again");
            }
        }
        return findings.toPlan(skipped);
    }

    private static boolean isStranger(ClusterSpec spec, Host host, Optional<Host> controlPlane) {
        if (Membership.otherCluster(spec, host.facts()).isPresent()) {
            return true;
        }
        Optional<HostFacts> reference = controlPlane
                .map(Host::facts)
                .filter(facts -> Membership.authority(facts).isPresent());
        if (reference.isPresent()) {
            return Membership.differ(host.facts(), reference.get());
        }
        // With no CA to compare with, only the endpoint's name says whose the host is.
        return Membership.kubeconfigs(host.facts())
                .anyMatch(config -> !config.endpoint().equals(Endpoint.stable(spec)));
    }

    private static Change.Builder change(ClusterSpec spec, Host host) {
        HostFacts facts = host.facts();
        Change.Builder change = Change.on(host.target(), "remove Kubernetes");
        // An etcd folder on a host without a trace of kubeadm is somebody else's.
        boolean kubeadm = !facts.filesUnder(Layout.CONFIG).isEmpty();
        boolean ownsEtcd = host.isControlPlane() && kubeadm && facts.has(Layout.ETCD_MEMBER);
        if (ownsEtcd) {
            change.because("it holds etcd's data: every object of the cluster will be lost");
        }
        if (kubeadm) {
            change.because("it holds the cluster's credentials; its pods will be ended");
        }
        if (facts.has(Scripts.LEDGER)) {
            change.because("it has programs and settings that trueup put there");
        }
        Script script = Scripts.owning(Scripts.watching(Reset.class, "reset")
                        .using(Script.of(Reset.class, "reset-network"))
                        .using(Script.of(Reset.class, "reset-storage"))
                        .using(TrustStore.functions())
                        .using(Script.of(Scripts.class, "dnf-proxy")))
                .with("cri_socket", Layout.CRI_SOCKET)
                .with("wipe_etcd", Boolean.toString(ownsEtcd))
                .with(
                        "pod_ranges",
                        spec.network().podRanges().stream().map(Cidr::toString).toList());
        change.then(RunScript.on(host.name(), script).within(DEADLINE));
        // The control plane goes last, so that a reset that stops early can still tell whose the workers are.
        return host.isControlPlane() ? change.follows(WORKERS_GONE) : change.provides(WORKERS_GONE);
    }


}
