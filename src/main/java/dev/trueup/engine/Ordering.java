package dev.trueup.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts changes in an order in which each comes after everything that it follows. */
final class Ordering {
    private final Map<Milestone, List<Change>> providers;
    private final Set<Milestone> visiting = new HashSet<>();
    private final Set<Milestone> reached = new HashSet<>();
    private final Set<Change> placed = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Change> order = new ArrayList<>();

    private Ordering(List<Change> changes) {
        providers = providers(changes);
    }

    static List<Change> sort(List<Change> changes) {
        Ordering ordering = new Ordering(changes);
        changes.forEach(ordering::place);
        return List.copyOf(ordering.order);
    }

    private static Map<Milestone, List<Change>> providers(List<Change> changes) {
        Map<Milestone, List<Change>> providers = new HashMap<>();
        for (Change change : changes) {
            change.provides()
                    .forEach(milestone -> providers
                            .computeIfAbsent(milestone, _ -> new ArrayList<>())
                            .add(change));
        }
        return providers;
    }

    private void place(Change change) {
        if (placed.contains(change)) {
            return;
        }
        change.follows().stream()
                .sorted(Comparator.comparing(Milestone::toString))
                .forEach(this::reach);
        placed.add(change);
        order.add(change);
    }

    private void reach(Milestone milestone) {
        if (reached.contains(milestone)) {
            return;
        }
        if (!visiting.add(milestone)) {
            throw new IllegalStateException("changes wait for each other at " + milestone);
        }
        providers.getOrDefault(milestone, List.of()).forEach(this::place);
        reached.add(milestone);
    }
}
