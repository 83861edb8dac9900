package dev.trueup.engine;

import dev.trueup.spec.ClusterSpec;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How widely disruptions may run.
 *
 * @param workers the targets that may be disrupted beside others; any other goes alone
 * @param atOnce how many of them
 */
public record Rollout(Set<Target> workers, int atOnce) {
    public static final Rollout ONE_AT_A_TIME = new Rollout(Set.of(), 1);

    public static Rollout of(ClusterSpec spec) {
        Set<Target> workers = spec.hosts().stream()
                .filter(host -> !spec.keepsCluster(host))
                .map(host -> Target.host(host.name()))
                .collect(Collectors.toSet());
        return new Rollout(workers, spec.rollout().atOnce(workers.size()));
    }
}
