package dev.trueup.workflow.upgrade;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Staged;
import dev.trueup.parts.Versions;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.preflight.HostChecks;
import dev.trueup.workflow.preflight.Preflight;
import dev.trueup.workflow.turns.Budgets;
import dev.trueup.workflow.turns.TurnsPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a run does to versions, once the cluster is otherwise what the file says. */
public final class Upgrade {
    private final ClusterSpec spec;
    private final Scope scope;
    private final Route route;
    private final ArtifactStore store;
    private final Backups backups;

    /** @param situation under the file's own spec */
    public Upgrade(Situation situation, Scope scope, ArtifactStore store, Backups backups) {
        this.spec = situation.spec();
        this.scope = scope;
        this.route = Route.of(situation, scope, minor -> store.newestPatch(spec.artifacts(), minor));
        this.store = store;
        this.backups = backups;
    }

    public List<Route.Stop> stops() {
        return route.stops();
    }

    /** The spec that brings the cluster to a stop. */
    public ClusterSpec at(Route.Stop stop, Facts facts) {
        return spec.at(
                stop.version(), Start.held(situation(facts), host -> !stop.nodes() || !scope.covers(host.target())));
    }

    /** A backup before the first leg, if that finishes a hop which somebody began by hand. */
    public Plan precaution(Facts facts) {
        Situation situation = situation(facts);
        Findings findings = new Findings();
        if (Versions.ofControlPlane(situation).size() > 1
                && Staged.files(situation.controlPlane()).isEmpty()
                && Etcd.of(situation).hasQuorum()) {
            findings.change(Change.on(Target.CLUSTER, "take a backup")
                    .because("the control plane is half upgraded")
                    .then(backups.before(situation)));
        }
        return findings.toPlan(Map.of());
    }

    /** The changes that come before the first stop. */
    public Plan readiness(Facts facts) {
        return new Readiness(situation(facts), scope, route, store, backups).plan();
    }

    /** The whole upgrade for the operator to approve, with all that can be checked beforehand. */
    public Plan proposal(Fleet fleet, Facts facts) {
        Situation situation = situation(facts);
        if (route.stops().isEmpty()) {
            return route.remarks();
        }
        Plan readiness = readiness(facts);
        List<Host> hosts = situation.hosts().stream()
                .filter(host -> scope.covers(host.target()))
                .toList();
        List<Host> drained = hosts.stream()
                .filter(host -> !TurnsPart.dueOn(situation, host).isEmpty())
                .toList();
        Findings findings = new Findings();
        route.stops().forEach(stop -> announce(situation, hosts, stop, findings));
        HostChecks.run(spec, hosts, findings);
        if (!drained.isEmpty()) {
            TurnsPart.hooks(spec).forEach(hook -> findings.notice(Target.CLUSTER, "around each drain, this " + hook));
        }
        if (!route.hops().isEmpty()) {
            findings.notice(
                    Target.CLUSTER,
                    "the rest of the file is applied first, at " + Start.version(situation)
                            + "; add a setting that only " + spec.kubernetes() + " knows after the upgrade");
            RemovedApis.find(fleet, situation).forEach(notice -> findings.notice(notice.target(), notice.message()));
        }
        Set<Target> targets = Stream.concat(hosts.stream().map(Host::target), Stream.of(Target.CLUSTER))
                .collect(Collectors.toSet());
        List<Supplier<List<Problem>>> checks = new ArrayList<>();
        checks.add(() -> Preflight.ofSteps(fleet, readiness));
        checks.add(() -> Budgets.check(fleet, situation, drained));
        route.hops()
                .forEach(hop -> checks.add(() -> Preflight.ofImages(fleet, spec.at(hop, Map.of()), facts, targets)));
        return readiness
                .then(findings.toPlan(Map.of()))
                .then(route.remarks())
                .withProblems(Parallel.flatMap(checks, Supplier::get));
    }

    private void announce(Situation situation, List<Host> hosts, Route.Stop stop, Findings findings) {
        String after = stop.nodes() ? "the control plane runs " + stop.version() : "the backup and the hops before";
        for (Host host : hosts) {
            if (stop.nodes()) {
                // A host that joins in this run does so at the version that the cluster starts from.
                List<String> due = Versions.ofKubelet(situation, host).isEmpty()
                        ? List.of("kubelet " + stop.version())
                        : TurnsPart.dueOn(situation.with(spec.at(stop.version(), Map.of())), host);
                if (!due.isEmpty()) {
                    findings.defer(
                            host.target(),
                            "its turn for " + String.join(", ", due),
                            after,
                            TurnsPart.disruption(spec, host));
                } else if (!Staged.files(host).isEmpty() || !route.hops().isEmpty()) {
                    findings.defer(host.target(), "the removal of its staged programs", after, Disruption.NONE);
                }
            } else if (spec.keepsCluster(host.spec())) {
                findings.defer(host.target(), "its static pods for " + stop.version(), after, Disruption.QUORUM_MEMBER);
            }
        }
        if (!stop.nodes()) {
            findings.defer(
                    Target.CLUSTER,
                    "the add-ons and kubeadm's ConfigMaps for " + stop.version(),
                    after,
                    Disruption.RESTART);
        }
    }

    private Situation situation(Facts facts) {
        return Situation.of(spec, facts).orElseThrow(() -> new Failure("no control plane can be asked"));
    }
}
