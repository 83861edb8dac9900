package dev.trueup.it.settings;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Sets, changes and removes every setting on one cluster, a batch to an apply. -Dtrueup.settings=REGEX picks areas. */
@Tag("long")
class SettingsIT {
    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    private static final Cluster CLUSTER = new Cluster(LAB);

    @TestFactory
    Stream<DynamicTest> everySettingLands() throws IOException {
        Pattern chosen = Pattern.compile(System.getProperty("trueup.settings", ""));
        List<SettingCases> areas = SettingCases.all().stream()
                .filter(area -> chosen.matcher(area.getClass().getSimpleName()).find())
                .toList();
        CLUSTER.apply();
        LAB.assertServiceAnswers("w1", "w2");
        areas.forEach(area -> area.prepare(CLUSTER));
        String plain = Files.readString(LAB.file());
        Map<Integer, List<Setting>> batches = areas.stream()
                .flatMap(area -> area.settings().stream())
                .collect(Collectors.groupingBy(Setting::batch, TreeMap::new, Collectors.toList()));
        return batches.values().stream()
                .flatMap(batch -> Stream.of(
                                stage(plain, batch, "set", Setting::set),
                                stage(plain, batch, "change", Setting::changed),
                                stage(plain, batch, "remove", Setting::removed))
                        .flatMap(Function.identity()));
    }

    private static Stream<DynamicTest> stage(
            String plain, List<Setting> batch, String verb, Function<Setting, Setting.Stage> stage) {
        DynamicTest apply = test(verb + " batch " + batch.getFirst().batch(), () -> {
            LAB.writeFile(plain);
            LAB.editFile(file -> batch.forEach(setting -> stage.apply(setting).mergeInto(file)));
            CLUSTER.apply(batch.stream()
                    .flatMap(setting -> setting.consents().stream())
                    .map(kind -> "--allow=" + kind)
                    .toArray(String[]::new));
            CLUSTER.assertSettled();
        });
        return Stream.concat(
                Stream.of(apply),
                batch.stream()
                        .map(setting -> test(
                                verb + " " + setting.name(),
                                () -> stage.apply(setting).check().accept(CLUSTER))));
    }

    /** Maven's report numbers these tests, so a failure brings its own name. */
    private static DynamicTest test(String name, Runnable body) {
        return DynamicTest.dynamicTest(name, () -> {
            try {
                body.run();
            } catch (AssertionError | RuntimeException e) {
                System.err.println("failed: " + name + ": " + e.getMessage());
                throw new AssertionError(name + ": " + e.getMessage(), e);
            }
        });
    }
}
