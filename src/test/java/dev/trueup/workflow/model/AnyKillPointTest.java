package dev.trueup.workflow.model;

import static dev.trueup.workflow.model.World.Aftermath.KUBELET_READS_MANIFESTS;
import static dev.trueup.workflow.model.World.Aftermath.NOTHING;
import static dev.trueup.workflow.model.World.Aftermath.REBOOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.workflow.ModelRun;
import dev.trueup.workflow.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Whatever was applied before, and wherever that was killed, a file gives what it gives on bare hosts or is refused. */
class AnyKillPointTest {
    private static final int KILLS = 5;

    /** The kinds of step before which something is half written, written but not loaded, or loaded but not saved. */
    private static final List<String> INSIDE_A_SCRIPT = List.of(
            "wrote a file",
            "wrote a manifest",
            "restarted a unit",
            "restarted a static pod",
            "saved the healthy copy",
            "replaced a pod");

    /** Mostly nothing, since the others load what the next run would have to. */
    private static final List<World.Aftermath> AFTERMATHS =
            List.of(NOTHING, NOTHING, NOTHING, KUBELET_READS_MANIFESTS, REBOOT);

    private final Map<String, Map<String, String>> onBareHosts = new HashMap<>();

    @Provide
    Arbitrary<ClusterFiles.Sequence> sequences() {
        return ClusterFiles.sequences();
    }

    @Property(tries = 10, seed = "3", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void aThenBEqualsBOrBIsRefused(@ForAll("sequences") ClusterFiles.Sequence files, @ForAll Random random) {
        World start = World.bare();
        if (random.nextInt(4) > 0) {
            start = ModelRun.applied(start, files.installed(), random.nextLong())
                    .copy();
        }
        List<World.Moment> moments =
                ModelRun.applied(start, files.first(), random.nextLong()).history();

        List<World.Moment> kills = killPoints(moments, random);
        for (World.Moment kill : kills) {
            assertThat(resume(kill, files.second(), random)).isEmpty();
        }
        kills.stream().limit(1).forEach(kill -> resume(kill, files.unfit(), random));

        Statistics.label("ending").coverage(coverage -> {
            coverage.check(Outcome.Ending.DONE).percentage(share -> share > 50);
            coverage.check(Outcome.Ending.REFUSED).percentage(share -> share > 5);
        });
        Statistics.label("killed before it")
                .coverage(coverage ->
                        INSIDE_A_SCRIPT.forEach(kind -> coverage.check(kind).count(count -> count > 0)));
    }

    /** Checks the property for one file after one kill, and returns the reasons if the file is refused. */
    private List<String> resume(World.Moment kill, String file, Random random) {
        World.Aftermath aftermath = AFTERMATHS.get(random.nextInt(AFTERMATHS.size()));
        World world = kill.world().after(aftermath);
        String story = "killed before it %s (%s), then %s".formatted(kill.kind(), kill.step(), aftermath);

        Outcome outcome = new ModelRun(world, file, random.nextLong()).apply();

        Statistics.label("ending").collect(outcome.ending());
        Statistics.label("killed before it").collect(kill.kind());
        if (outcome.ending() == Outcome.Ending.REFUSED) {
            assertThat(world.isUntouched()).as(story).isTrue();
            return outcome.errors().stream().map(error -> story + ": " + error).toList();
        }
        assertThat(outcome.errors()).as(story).isEmpty();
        Map<String, String> wanted = onBareHosts.computeIfAbsent(
                file,
                _ -> ModelRun.applied(World.bare(), file, random.nextLong()).state());
        assertThat(State.differences(world.state(), wanted)).as(story).isEmpty();
        return List.of();
    }

    /** Each of another kind, so that rare steps are not crowded out. The unlisted kinds count as one. */
    private static List<World.Moment> killPoints(List<World.Moment> moments, Random random) {
        List<List<World.Moment>> kinds = new ArrayList<>(moments.stream()
                .collect(Collectors.groupingBy(
                        moment -> INSIDE_A_SCRIPT.indexOf(moment.kind()), TreeMap::new, Collectors.toList()))
                .values());
        Collections.shuffle(kinds, random);
        return kinds.stream()
                .limit(KILLS)
                .map(kind -> kind.get(random.nextInt(kind.size())))
                .toList();
    }
}
