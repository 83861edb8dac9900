package dev.trueup.workflow;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.ClusterLock;
import dev.trueup.engine.Events;
import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Scope;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Requests;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.certs.CertificateList;
import dev.trueup.workflow.observe.Observer;
import dev.trueup.workflow.preflight.Preflight;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What trueup can do with a cluster. */
public final class Workflow {
    private final ClusterSpec spec;
    private final Fleet fleet;
    private final Events events;
    private final ArtifactStore artifacts;
    private final Backups backups;
    private final Observer observer;
    private final Planner planner;

    public Workflow(ClusterSpec spec, Fleet fleet, ArtifactStore artifacts, Backups backups, Events events) {
        this(spec, fleet, artifacts, backups, events, Requests.NONE);
    }

    private Workflow(
            ClusterSpec spec, Fleet fleet, ArtifactStore artifacts, Backups backups, Events events, Requests requests) {
        List<Part> parts = Parts.all(artifacts, requests, backups);
        this.spec = spec;
        this.fleet = fleet;
        this.events = events;
        this.artifacts = artifacts;
        this.backups = backups;
        this.observer = new Observer(spec, fleet, parts);
        this.planner = new Planner(spec, parts);
    }

    /** The same, with plans that also do what the command line asks. */
    public Workflow with(Requests requests) {
        return new Workflow(spec, fleet, artifacts, backups, events, requests);
    }

    /** What --only takes. */
    public List<String> partNames() {
        return planner.parts().stream().map(Part::name).distinct().toList();
    }

    /** Changes nothing. */
    public Plan plan(Scope scope) {
        return Preflight.checked(fleet, spec, observe(), facts -> planner.plan(facts, scope));
    }

    /**
     * Makes the cluster what the file says.
     *
     * @param allowed the kinds of consent that were given
     * @param holder the name that a second run is told
     */
    public Outcome apply(Scope scope, Set<String> allowed, String holder, Operator operator) {
        return exclusively(holder, locked -> locked.apply(scope, allowed, operator));
    }

    /** Takes the cluster off its hosts. */
    public Outcome reset(Scope scope, String holder, Operator operator) {
        return exclusively(holder, locked -> {
            events.activity("observing the hosts");
            return locked.run(Reset.plan(spec, observer.observeHosts(), scope), Set.of(), operator);
        });
    }

    /** Does some work with the lock held, after any step of a killed run has ended. */
    public <T> T exclusively(String holder, Function<Locked, T> work) {
        try (ClusterLock lock = Exclusive.enter(spec, fleet, observer, events, holder)) {
            return work.apply(new Locked(planner, observer, fleet, events, lock));
        }
    }

    public Status status() {
        Facts facts = observe();
        return StatusReport.of(spec, facts, planner.plan(facts));
    }

    public CertificateList certificates() {
        return CertificateList.read(spec, observe(), fleet);
    }

    public AdminCredentials adminCredentials() {
        return AdminCredentials.read(spec, fleet);
    }

    public Facts observe() {
        events.activity("observing the hosts and the API");
        return observer.observe();
    }
}
