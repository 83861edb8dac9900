package dev.trueup.workflow;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Cleaning;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ClusterSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Takes a cluster off its hosts, and leaves whatever else is on them. */
final class Reset {
    private static final Milestone WORKERS_GONE = new Milestone("workers gone", Target.CLUSTER);
    private static final String ETCD_CA = Layout.certificate("etcd/ca");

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
        Remainder remainder = new Remainder(spec, facts, scope);
        for (Host host : hosts) {
            if (!scope.covers(host.target())) {
                continue;
            }
            // Naming a host is the way to say that it is meant, whichever cluster it is in.
            if (scope.limit().isEmpty() && isStranger(spec, host, hosts)) {
                findings.refuse(
                        host.target(),
                        "is not known to belong to this cluster; name it with --limit if it is really to be reset");
            } else if (findings.change(change(spec, host, remainder, findings))
                    && host.spec().isNode()
                    && remainder.hasControlPlane()) {
                findings.notice(host.target(), "its Node stays in the API until you delete it or apply again");
            }
        }
        return findings.toPlan(skipped);
    }

    private static boolean isStranger(ClusterSpec spec, Host host, List<Host> hosts) {
        if (Membership.otherCluster(spec, host.facts()).isPresent()) {
            return true;
        }
        Optional<HostFacts> reference = hosts.stream()
                .filter(Host::isControlPlane)
                .map(Host::facts)
                .filter(facts -> Membership.authority(facts).isPresent())
                .min(Comparator.comparing(
                        facts -> Membership.otherCluster(spec, facts).isPresent()));
        if (reference.isPresent()) {
            return Membership.differ(host.facts(), reference.get())
                    || (!host.spec().isNode() && differInEtcd(host.facts(), reference.get()));
        }
        // With no CA to compare with, only the endpoint's name says whose the host is.
        return Membership.kubeconfigs(host.facts())
                .anyMatch(config -> !config.endpoint().equals(Endpoint.stable(spec))
                        && !config.endpoint().equals(Endpoint.ofFile(spec)));
    }

    static boolean differInEtcd(HostFacts one, HostFacts other) {
        return Certificates.at(one, ETCD_CA)
                .flatMap(ca -> Certificates.at(other, ETCD_CA).map(theirs -> !Certificates.sameAuthority(ca, theirs)))
                .orElse(false);
    }

    private static Change.Builder change(ClusterSpec spec, Host host, Remainder remainder, Findings findings) {
        HostFacts facts = host.facts();
        Change.Builder change = Change.on(host.target(), "remove Kubernetes");
        // An etcd folder on a host without a trace of kubeadm is somebody else's.
        boolean kubeadm = !facts.filesUnder(Layout.CONFIG).isEmpty();
        boolean ownsEtcd = kubeadm
                && facts.has(Layout.ETCD_MEMBER)
                && spec.etcd().external().isEmpty()
                && (spec.isEtcdMember(host.spec()) || facts.has(Layout.manifest(StaticPod.ETCD.name())));
        if (ownsEtcd) {
            remainder.takeOver(host, change, findings);
        } else if (facts.has(Layout.key("ca")) && !remainder.hasControlPlane()) {
            change.because("it holds the key of the cluster's CA, and no control plane stays");
        }
        if (kubeadm) {
            change.because("it holds the cluster's credentials; its pods will be ended");
        }
        if (facts.has(Scripts.LEDGER) || !facts.filesUnder(Intents.FOLDER).isEmpty()) {
            change.because("it has programs and settings that trueup put there");
        }
        change.then(RunScript.on(host.name(), Cleaning.script(spec, ownsEtcd)).within(Cleaning.DEADLINE));
        // Control planes go last, so that a reset that stops early can still tell whose the other hosts are.
        return host.isControlPlane() ? change.follows(WORKERS_GONE) : change.provides(WORKERS_GONE);
    }
}
