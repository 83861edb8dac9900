package dev.trueup.workflow.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.parts.Diffs;
import dev.trueup.workflow.ModelRun;
import dev.trueup.workflow.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** The kinds of step after which something is written but not loaded, or loaded but not saved. */
    private static final List<String> INSIDE_A_SCRIPT = List.of(
            "wrote a file", "removed a file", "wrote a manifest", "wrote keys", "wrote a credential", "restarted a unit",
            "restarted a static pod", "wrote an add-on's object", "replaced a pod");

    @Provide
    Arbitrary<ClusterFiles.Sequence> sequences() {
        return ClusterFiles.sequences();
    }

    @Property(tries = 10, seed = "3", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void aThenBEqualsBOrBIsRefused(@ForAll("sequences") ClusterFiles.Sequence files, @ForAll Random random) {
        World start = World.bare();
        if (random.nextInt(4) > 0) {
            start = ModelRun.applied(start, files.installed(), random.nextLong()).copy();
        }
        List<World.Moment> moments = ModelRun.applied(start, files.first(), random.nextLong()).history();
        Map<String, String> alone = ModelRun.applied(World.bare(), files.second(), random.nextLong()).state();

        for (World.Moment kill : killPoints(moments, random)) {
            World.Aftermath aftermath = List.of(World.Aftermath.NOTHING, World.Aftermath.NOTHING, World.Aftermath.KUBELET_READS_MANIFESTS, World.Aftermath.REBOOT)
                    .get(random.nextInt(4));
            World world = kill.world().after(aftermath);
            Outcome outcome = new ModelRun(world, files.second(), random.nextLong()).apply();

            String story = "killed after \"%s %s\", then %s".formatted(kill.kind(), kill.step(), aftermath);
            if (outcome.ending() == Outcome.Ending.REFUSED) {
                assertThat(files.changesAFixedField()).as("%s: %s", story, outcome.errors()).isTrue();
                assertThat(world.history()).as(story).isEmpty();
            } else {
                assertThat(outcome.errors()).as(story).isEmpty();
                assertThat(differences(world.state(), alone)).as(story).isEmpty();
            }
            Statistics.label("ending").collect(outcome.ending());
            Statistics.label("killed after").collect(kill.kind());
        }
        Statistics.label("ending").coverage(coverage -> {
            coverage.check(Outcome.Ending.DONE).percentage(share -> share > 50);
            coverage.check(Outcome.Ending.REFUSED).percentage(share -> share > 5);
        });
        Statistics.label("killed after")
                .coverage(coverage -> INSIDE_A_SCRIPT.forEach(kind -> coverage.check(kind).count(count -> count > 0)));
    }

    /** Each of another kind, so that rare steps are not crowded out. The unlisted kinds count as one. */
    private static List<World.Moment> killPoints(List<World.Moment> moments, Random random) {
        List<List<World.Moment>> kinds = new ArrayList<>(moments.stream()
                .collect(Collectors.groupingBy(moment -> INSIDE_A_SCRIPT.indexOf(moment.kind()), TreeMap::new, Collectors.toList()))
                .values());
        Collections.shuffle(kinds, random);
        return kinds.stream().limit(KILLS).map(kind -> kind.get(random.nextInt(kind.size()))).toList();
    }

    private static String differences(Map<String, String> present, Map<String, String> wanted) {
        return Stream.concat(present.keySet().stream(), wanted.keySet().stream())
                .distinct()
                .map(key -> Diffs.unified(key, present.getOrDefault(key, "(absent)"), wanted.getOrDefault(key, "(absent)")))
                .collect(Collectors.joining());
    }
}
