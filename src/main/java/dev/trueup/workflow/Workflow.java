package dev.trueup.workflow;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.ClusterLock;
import dev.trueup.engine.Events;
import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Facts;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Requests;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.certs.CertificateList;
import dev.trueup.workflow.turns.Maintenance;
import dev.trueup.workflow.upgrade.Upgrade;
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
    private final Leg file;

    public Workflow(ClusterSpec spec, Fleet fleet, ArtifactStore artifacts, Backups backups, Events events) {
        this(spec, fleet, artifacts, backups, events, Requests.NONE);
    }

    private Workflow(
            ClusterSpec spec, Fleet fleet, ArtifactStore artifacts, Backups backups, Events events, Requests requests) {
        this.spec = spec;
        this.fleet = fleet;
        this.events = events;
        this.artifacts = artifacts;
        this.backups = backups;
        this.file = Leg.of(spec, fleet, Parts.all(artifacts, requests, backups));
    }

    /** The same, with plans that also do what the command line asks. */
    public Workflow with(Requests requests) {
        return new Workflow(spec, fleet, artifacts, backups, events, requests);
    }

    /** What --only takes. */
    public List<String> partNames() {
        return file.planner().parts().stream().map(Part::name).distinct().toList();
    }

    /** Changes nothing. */
    public Plan plan(Scope scope) {
        events.activity(Locked.OBSERVING);
        return Proposal.of(file, scope, fleet, this::upgrade).whole();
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

    /** Does work on the hosts' own systems, with each drained in its turn. */
    public Outcome maintain(Maintenance work, Scope scope, String holder, Operator operator) {
        return exclusively(holder, locked -> locked.maintain(work, scope, operator));
    }

    /** Takes the cluster off its hosts. */
    public Outcome reset(Scope scope, String holder, Operator operator) {
        return exclusively(holder, locked -> {
            events.activity("observing the hosts");
            return locked.run(Reset.plan(spec, file.observer().observeHosts(), scope), Set.of(), operator);
        });
    }

    /** Does some work with the lock held, after any step of a killed run has ended. */
    public <T> T exclusively(String holder, Function<Locked, T> work) {
        try (ClusterLock lock = Exclusive.enter(spec, fleet, file.observer(), events, holder)) {
            return work.apply(new Locked(file, this::upgrade, fleet, events, lock));
        }
    }

    public Status status() {
        events.activity(Locked.OBSERVING);
        Leg.Seen seen = file.observeAsItRuns();
        return StatusReport.of(spec, seen.facts(), seen.plan());
    }

    public CertificateList certificates() {
        return CertificateList.read(spec, observe(), fleet);
    }

    public AdminCredentials adminCredentials() {
        return AdminCredentials.read(spec, fleet);
    }

    public Facts observe() {
        events.activity(Locked.OBSERVING);
        return file.observer().observe();
    }

    private Upgrade upgrade(Situation situation, Scope scope) {
        return new Upgrade(situation, scope, artifacts, backups);
    }
}
