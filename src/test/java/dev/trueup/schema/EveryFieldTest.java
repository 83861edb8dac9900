package dev.trueup.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.trueup.input.ClusterFile;
import dev.trueup.input.ClusterSchema;
import dev.trueup.input.Field;
import dev.trueup.input.Reading;
import dev.trueup.input.Surroundings;
import dev.trueup.input.Type;
import dev.trueup.it.settings.Setting;
import dev.trueup.it.settings.SettingCases;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.workflow.model.ClusterFiles;
import dev.trueup.workflow.model.Pki;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every field of the cluster file has a case that sets, changes and removes it, or one in which its change is refused. */
class EveryFieldTest {
    /** The fields that no running cluster shows, since they configure only trueup's run or a host's installation. */
    private static final Pattern OUTSIDE_THE_CLUSTER = Pattern.compile(
            "apiVersion|kind|(hosts\\[]\\.)?ssh\\..*|hosts\\[]\\.address|rollout\\..*"
                    + "|artifacts\\.(?!imageRepository).*|kubeadm\\.ignorePreflightErrors|os\\.selinux|containerd\\.(install|version|\\w+Version)");

    private static final List<Setting> LAB_CASES = SettingCases.all().stream()
            .flatMap(area -> area.settings().stream())
            .toList();

    private static final List<String> MARKED = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.ONLY_INCLUDE_TESTS).importPackages("dev.trueup").stream()
                    .flatMap(type -> type.getMethods().stream())
                    .filter(method -> method.isAnnotatedWith(Test.class) && method.isAnnotatedWith(Covers.class))
                    .flatMap(method ->
                            Stream.of(method.getAnnotationOfType(Covers.class).value()))
                    .toList();

    @TempDir
    private Path folder;

    @Test
    void everyFieldHasACase() {
        assertThat(withoutACase(ClusterSchema.ROOT))
                .as("fields that need a case in it.settings, RefusalsTest or EffectsTest")
                .isEmpty();
    }

    @Test
    void testsAreMarkedOnlyWithFieldsThatExist() {
        assertThat(Fields.leaves(ClusterSchema.ROOT, "")).containsAll(MARKED);
    }

    @Test
    void aNewFieldHasNone() {
        Field leaf = new Field("colour", Type.Simple.TEXT, false, Optional.empty(), "");
        Type.Group group = new Type.Group(List.of(leaf));
        List<Field> fields = new ArrayList<>(ClusterSchema.ROOT.fields());
        fields.add(leaf);
        fields.add(new Field("racks", new Type.ListOf(group, 1), false, Optional.empty(), ""));

        assertThat(withoutACase(new Type.Group(fields))).containsExactly("colour", "racks[].colour");
    }

    @Test
    void aCaseCoversOnlyWhatItGivesTwoValues() {
        assertThat(Fields.setAndChanged(
                        "dns: {replicas: 1, disabled: false, upstreams: [192.0.2.1]}",
                        "dns: {replicas: 2, disabled: false}"))
                .containsExactly("dns.replicas");
    }

    @Test
    void theLabsCasesGiveValidFilesAloneAndInTheirBatches() throws IOException {
        List<List<Setting>> runs = new ArrayList<>(LAB_CASES.stream()
                .collect(Collectors.groupingBy(Setting::batch))
                .values());
        LAB_CASES.forEach(setting -> runs.add(List.of(setting)));
        for (List<Setting> settings : runs) {
            assertValid(settings.stream().map(Setting::set));
            assertValid(settings.stream().map(Setting::changed));
        }
    }

    private void assertValid(Stream<Setting.Stage> stages) throws IOException {
        String file = ClusterFiles.with(stages.map(Setting.Stage::yaml).toArray(String[]::new));
        // The files that a case names are made in its lab.
        for (String name : Yaml.read(file).findValuesAsString("file")) {
            Files.writeString(folder.resolve(name), name.endsWith(".yaml") ? "jwt: []" : Pki.certificate(name));
        }
        Reading reading = ClusterFile.parse(file, "cluster.yaml", new Surroundings(folder, Map.of()));
        assertThat(reading.spec()).as("%s in%n%s", reading.problems(), file).isPresent();
    }

    private static List<String> withoutACase(Type.Group schema) {
        Set<String> covered = new HashSet<>();
        LAB_CASES.forEach(setting -> covered.addAll(
                Fields.setAndChanged(setting.set().yaml(), setting.changed().yaml())));
        RefusalsTest.cases().forEach(refusal -> covered.addAll(Fields.in(refusal.change())));
        EffectsTest.beyondTheLab().forEach(effect -> covered.addAll(effect.fields()));
        EffectsTest.outsideTheCluster()
                .flatMap(effect -> effect.fields().stream())
                .filter(OUTSIDE_THE_CLUSTER.asMatchPredicate())
                .forEach(covered::add);
        covered.addAll(MARKED);
        return Fields.leaves(schema, "").filter(path -> !covered.contains(path)).toList();
    }
}
