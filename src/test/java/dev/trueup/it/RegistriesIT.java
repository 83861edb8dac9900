package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.settings.RuntimeCases;
import dev.trueup.it.settings.Setting;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.Fronts;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** containerd 2, installed from a mirror with a private CA and a registry with a login, and then reconfigured. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RegistriesIT {
    private static final String REGISTRY = Fronts.ADDRESS + ":5011";

    @AutoClose
    private static final TestLab LAB = TestLab.of(
            HostOptions.controlPlane("cp1").with(HostOptions.Trait.BLANK),
            HostOptions.worker("w1").with(HostOptions.Trait.BLANK));

    private static final Cluster CLUSTER = new Cluster(LAB);
    private static final RuntimeCases CASES = new RuntimeCases();

    @Test
    @Order(1)
    void installs() throws IOException {
        CASES.prepare(CLUSTER);
        LAB.writeFile(
                Files.readString(LAB.file()).replace("http://" + Lab.MIRROR, "https://" + Fronts.ADDRESS + ":5003"));
        LAB.editFile(file -> file.withObject("/artifacts").put("fetch", "hosts").put("imageRepository", REGISTRY));
        LAB.editFile(file -> file.withObject("/containerd/registries/" + REGISTRY)
                .put("username", "alice")
                .put("password", "first'pass"));
        assertThat(CLUSTER.refusal()).contains("cannot download containerd", "certificate");
        LAB.editFile(file -> file.withObject("/os/caBundle").put("file", "ca-c.pem"));
        assertThat(CLUSTER.apply()).contains("w1: update the trust store", "w1: pull the pause image");
        CLUSTER.assertSettled();
        assertThat(LAB.host("w1").run("containerd --version")).containsPattern(" v?2\\.");
        assertThat(Fronts.pull(LAB, REGISTRY + "/busybox:1")).containsExactly("pulled");
        assertThat(CLUSTER.logs().lines()).noneMatch(line -> line.contains("first'") || line.contains("'pass"));
    }

    @ParameterizedTest
    @Order(2)
    @CsvSource(delimiter = '|', textBlock = """
            plugins.'io.containerd.cri.v1.images'.image_pull_progress_timeout = 'soon' | soon
            grpc.max_recv_message_size = 'large'                                       | toml
            """, quoteCharacter = '"')
    void aBadConfigurationIsUndoneAtTheFirstHost(String setting, String complaint) throws IOException {
        Map<String, Set<String>> containers = LAB.containerIds();
        Map<String, String> pids = CLUSTER.servicePids();
        CLUSTER.withFile(
                file -> file.withObject("/containerd")
                        .put(
                                "config",
                                setting + "\nplugins.'io.containerd.cri.v1.runtime'.restrict_oom_score_adj = true"),
                () -> {
                    Output output = CLUSTER.tryApply();
                    assertThat(output.exitCode()).isEqualTo(1);
                    assertThat(Cluster.json(output).path("errors").toString()).contains(complaint, "it runs again");
                });
        assertThat(CLUSTER.servicePids().entrySet()).containsAnyElementsOf(pids.entrySet());
        CLUSTER.awaitEmptyPlan();
        assertThat(LAB.containerIds().get("cp1")).containsAll(containers.get("cp1"));
    }

    @Test
    @Order(2)
    void aMisspeltKeyIsRefused() throws IOException {
        CLUSTER.withFile(
                file -> file.withObject("/containerd").put("config", "debug.levl = 'info'"),
                () -> assertThat(CLUSTER.refusal()).contains("containerd does not know debug.levl"));
    }

    @TestFactory
    @Order(3)
    Stream<DynamicTest> theRegistrysSettingsLand() throws IOException {
        String plain = Files.readString(LAB.file());
        List<Setting> settings = CASES.settings().stream()
                .filter(setting -> setting.name().matches(".*(registry|_default).*"))
                .toList();
        Stream<Function<Setting, Setting.Stage>> stages = Stream.of(Setting::set, Setting::changed, Setting::removed);
        return stages.flatMap(stage -> Stream.concat(
                Stream.of(DynamicTest.dynamicTest("apply", () -> {
                    LAB.writeFile(plain);
                    LAB.editFile(file ->
                            settings.forEach(setting -> stage.apply(setting).mergeInto(file)));
                    CLUSTER.apply();
                })),
                settings.stream()
                        .map(setting -> DynamicTest.dynamicTest(
                                setting.name(),
                                () -> stage.apply(setting).check().accept(CLUSTER)))));
    }

    @Test
    @Order(4)
    void resetTakesTheCaOutOfTheTrustStore() {
        String ask = "curl -sS -o /dev/null https://" + REGISTRY;
        assertThat(LAB.host("cp1").exec(ask).exitCode()).isZero();
        LAB.trueup("reset", "--allow", "reset").run().orFail("reset");
        for (LabHost host : LAB.nodes()) {
            assertThat(host.exec(ask).exitCode()).isEqualTo(60);
            assertThat(host.run("find /etc/ssl /usr/local/share -name 'trueup*' -o -xtype l"))
                    .isEmpty();
        }
    }
}
