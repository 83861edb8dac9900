package dev.trueup.workflow.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.workflow.ModelRun;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single changes whose only trace, once written, is a file's or an object's age: each is killed before every step. */
class EveryKillPointTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            apiServer: {audit: {policy: {rules: [{level: %s}]}}}        | Metadata | Request
            apiServer: {encryption: {provider: secretbox, keyName: %s}} | first    | second
            hosts: {w1: {kubelet: {config: {maxPods: %s}}}}             | 50       | 60
            kubeProxy: {config: {configSyncPeriod: %s}}                 | 7m       | 8m
            dns: {replicas: 1, upstreams: [192.0.2.%s]}                 | 53       | 54
            """)
    void theNextRunFinishes(String setting, String before, String after) {
        String file = ClusterFiles.with(setting.formatted(after));
        World installed = ModelRun.applied(World.bare(), ClusterFiles.with(setting.formatted(before)), 0);
        Map<String, String> wanted = ModelRun.applied(World.bare(), file, 0).state();

        assertThat(ModelRun.applied(installed.copy(), file, 0).history())
                .isNotEmpty()
                .allSatisfy(kill -> {
                    World resumed = ModelRun.applied(kill.world(), file, 0);
                    assertThat(State.differences(resumed.state(), wanted))
                            .as("killed before it %s (%s)", kill.kind(), kill.step())
                            .isEmpty();
                });
    }
}
