package dev.trueup.engine;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One difference and the way to close it.
 *
 * @param title what will be done, in the imperative
 * @param reasons what was observed that calls for it
 * @param diff unified, from the running state to the wanted; may be empty
 * @param restarts what the disruption hits
 * @param consent the --allow kind without which it must not run
 * @param cleansUp it runs whenever something that it follows was tried, even in vain, and never otherwise
 * @param steps the action, and last the check that shows it worked
 */
public record Change(
        Target target,
        String title,
        List<String> reasons,
        String diff,
        Disruption disruption,
        List<String> restarts,
        Optional<String> consent,
        boolean cleansUp,
        Set<Milestone> follows,
        Set<Milestone> provides,
        List<Step> steps) {

    public static Builder on(Target target, String title) {
        return new Builder(target, title);
    }

    /** Assembles a change. */
    public static final class Builder {
        private final Target target;
        private final String title;
        private final List<String> reasons = new ArrayList<>();
        private final StringBuilder diff = new StringBuilder();
        private final Set<String> restarts = new LinkedHashSet<>();
        private final Set<Milestone> follows = new LinkedHashSet<>();
        private final Set<Milestone> provides = new LinkedHashSet<>();
        private final List<Step> steps = new ArrayList<>();
        private Disruption disruption = Disruption.NONE;
        private Optional<String> consent = Optional.empty();
        private boolean cleansUp;

        private Builder(Target target, String title) {
            this.target = target;
            this.title = title;
        }

        public Builder because(String reason) {
            reasons.add(reason);
            return this;
        }

        public Builder because(Collection<String> several) {
            reasons.addAll(several);
            return this;
        }

        public Builder diff(String unified) {
            diff.append(unified);
            return this;
        }

        public Builder restarts(String what) {
            return disrupts(Disruption.RESTART, what);
        }

        public Builder disrupts(Disruption kind, String what) {
            disruption = disruption.max(kind);
            restarts.add(what);
            return this;
        }

        public Builder needsConsent(String kind) {
            consent = Optional.of(kind);
            return this;
        }

        public Builder cleansUpAfter(Milestone milestone) {
            cleansUp = true;
            return follows(milestone);
        }

        public Builder follows(Milestone... milestones) {
            follows.addAll(List.of(milestones));
            return this;
        }

        public Builder provides(Milestone... milestones) {
            provides.addAll(List.of(milestones));
            return this;
        }

        public Builder then(Step step) {
            steps.add(step);
            return this;
        }

        public boolean hasReasons() {
            return !reasons.isEmpty();
        }

        public Change build() {
            return new Change(
                    target,
                    title,
                    List.copyOf(reasons),
                    diff.toString(),
                    disruption,
                    List.copyOf(restarts),
                    consent,
                    cleansUp,
                    Set.copyOf(follows),
                    Set.copyOf(provides),
                    List.copyOf(steps));
        }
    }
}
