package dev.trueup.engine;

import static dev.trueup.engine.Quiet.change;
import static dev.trueup.engine.Quiet.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RoundTest {
    private static final Milestone FIRST = new Milestone("first", Target.CLUSTER);
    private static final Step FAILS = _ -> {
        throw new Failure("no");
    };

    private static Round.Report run(Plan plan) {
        return new Round(Quiet.NO_HOSTS, Quiet.EVENTS, Rollout.ONE_AT_A_TIME, () -> true).run(plan.changes());
    }

    private static List<String> done(Round.Report report) {
        return report.done().stream().map(Change::title).toList();
    }

    @Property(seed = "7", tries = 60)
    void inAnyGraphAChangeRunsOnlyAfterAllThatItFollowsHaveWorked(@ForAll long seed) {
        Random random = new Random(seed);
        Set<Integer> finished = ConcurrentHashMap.newKeySet();
        Set<Integer> expected = new HashSet<>();
        AtomicBoolean early = new AtomicBoolean();
        List<Change.Builder> changes = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            int number = i;
            List<Integer> before = IntStream.range(0, i)
                    .filter(_ -> random.nextInt(5) == 0)
                    .boxed()
                    .toList();
            boolean works = random.nextInt(6) > 0;
            Change.Builder change = change("h" + random.nextInt(3), "c" + i)
                    .provides(new Milestone("m" + i, Target.CLUSTER))
                    .then(_ -> early.compareAndSet(false, !finished.containsAll(before)))
                    .then(works ? _ -> finished.add(number) : FAILS);
            before.forEach(other -> change.follows(new Milestone("m" + other, Target.CLUSTER)));
            changes.add(change);
            if (works && expected.containsAll(before)) {
                expected.add(i);
            }
        }
        Collections.shuffle(changes, random);

        run(plan(changes.toArray(Change.Builder[]::new)));

        assertThat(early).isFalse();
        assertThat(finished).isEqualTo(expected);
    }

    @Test
    void independentChangesRunAtOnce() {
        CyclicBarrier both = new CyclicBarrier(2);
        Step meet = _ -> {
            try {
                both.await(30, TimeUnit.SECONDS);
            } catch (Exception e) {
                throw new Failure("ran alone");
            }
        };
        assertThat(done(run(
                        plan(change("a", "one").then(meet), change("b", "two").then(meet)))))
                .hasSize(2);
    }

    @Test
    void theFirstFailedRestartStopsTheRollout() {
        AtomicInteger tried = new AtomicInteger();
        Change.Builder[] restarts = Stream.of("a", "b", "c")
                .map(host -> change(host, "restart")
                        .restarts("it")
                        .then(_ -> tried.incrementAndGet())
                        .then(FAILS))
                .toArray(Change.Builder[]::new);
        assertThat(run(plan(restarts)).failed()).hasSize(1);
        assertThat(tried).hasValue(1);
    }

    @Test
    void aCleanupRunsAfterAFailureButNotAfterNothing() {
        Change.Builder cleanup = change("a", "clean").cleansUpAfter(FIRST);
        assertThat(done(run(plan(change("a", "use").provides(FIRST).then(FAILS), cleanup))))
                .containsExactly("clean");

        Milestone never = new Milestone("never", Target.CLUSTER);
        Change.Builder broken = change("a", "prepare").provides(never).then(FAILS);
        assertThat(done(run(plan(broken, change("a", "use").follows(never).provides(FIRST), cleanup))))
                .isEmpty();
    }

    @Test
    void nothingStartsOnceTheLockIsLost() {
        AtomicBoolean held = new AtomicBoolean(true);
        Plan plan = plan(
                change("a", "one").provides(FIRST).then(_ -> held.set(false)),
                change("a", "two").follows(FIRST));
        assertThat(done(new Round(Quiet.NO_HOSTS, Quiet.EVENTS, Rollout.ONE_AT_A_TIME, held::get).run(plan.changes())))
                .containsExactly("one");
    }

    @Test
    void changesThatWaitForEachOtherAreFoundBeforeAnyRuns() {
        Milestone second = new Milestone("second", Target.CLUSTER);
        assertThatThrownBy(() -> plan(
                        change("a", "one").provides(FIRST).follows(second),
                        change("a", "two").provides(second).follows(FIRST)))
                .hasMessageContaining("wait for each other");
    }
}
