package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Killer;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SIGKILL at every change of an install on hosts without a runtime, and at seeded random moments. */
@Tag("long")
class KillSweepIT {
    private static final int MOST_CLUSTERS = 5;

    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts(HostOptions.Trait.BLANK);

    private final Killer killer = new Killer(LAB);

    /**
     * Changes run side by side, and a step outlives the kill, so one chain passes some boundaries by. Further clusters
     * are killed only at the changes that were missed.
     */
    @Test
    void killsAtEveryChange() throws InterruptedException {
        killer.startOver();
        Set<String> changes = LAB.trueup("apply", "--yes")
                .run()
                .stderr()
                .lines()
                .flatMap(line -> Killer.boundary(line).stream())
                .map(KillSweepIT::change)
                .collect(Collectors.toCollection(TreeSet::new));
        assertThat(changes).hasSizeGreaterThan(40);
        Set<String> missed = new TreeSet<>(changes);
        int clusters = 0;
        while (!missed.isEmpty() && clusters < MOST_CLUSTERS) {
            boolean first = clusters++ == 0;
            killer.startOver();
            killer.atBoundaries(boundary -> first || missed.contains(change(boundary)));
            killer.assertWhole();
            killer.usedBoundaries().forEach(boundary -> missed.remove(change(boundary)));
        }
        System.out.printf(
                "kill sweep: %d kills on %d clusters, at the start or end of %d of %d changes%n",
                killer.kills(), clusters, changes.size() - missed.size(), changes.size());
        assertThat(missed).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void killsAtRandomMoments(long seed) throws InterruptedException {
        killer.startOver();
        killer.atRandomMoments(new Random(seed));
        System.out.printf("kill sweep: %d kills at random moments with seed %d%n", killer.kills(), seed);
        assertThat(killer.kills()).isPositive();
        killer.assertWhole();
    }

    private static String change(String boundary) {
        return boundary.substring(boundary.indexOf(' ') + 1);
    }
}
