package dev.trueup.workflow;

import dev.trueup.engine.Part;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Facts;
import dev.trueup.remote.Fleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.observe.Observer;
import dev.trueup.workflow.upgrade.Start;
import java.util.List;

/** Observes and plans for one spec: the file's own, or one on the way to it. */
public record Leg(Planner planner, Observer observer) {
    /** A leg and what it has seen. */
    public record Seen(Leg leg, Facts facts) {
        public Plan plan() {
            return leg.planner.plan(facts);
        }
    }

    public static Leg of(ClusterSpec spec, Fleet fleet, List<Part> parts) {
        return new Leg(new Planner(spec, parts), new Observer(spec, fleet, parts));
    }

    public ClusterSpec spec() {
        return planner.spec();
    }

    Leg to(ClusterSpec other) {
        return new Leg(new Planner(other, planner.parts()), observer.of(other));
    }

    /** Observes the cluster under this spec, or if it runs other versions, under the same spec with those. */
    public Seen observeAsItRuns() {
        Facts facts = observer.observe();
        return Situation.of(spec(), facts)
                .filter(Start::isElsewhere)
                .map(situation -> to(Start.spec(situation)))
                .map(start -> new Seen(start, start.observer.observe()))
                .orElse(new Seen(this, facts));
    }
}
