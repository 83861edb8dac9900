package dev.trueup.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Problem;
import dev.trueup.workflow.ModelRun;
import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.model.ClusterFiles;
import dev.trueup.workflow.model.World;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fields that cannot change in a running cluster. */
class RefusalsTest {
    record Refusal(String change, String message) {
        String file() {
            return ClusterFiles.with(change);
        }
    }

    private static World running;

    static Stream<Refusal> cases() {
        return Stream.of(
                new Refusal("name: other", "a cluster cannot be renamed"),
                new Refusal("kubernetes: 1.32.5", "cannot go back to 1.32.5; set kubernetes: 1.33.4"),
                new Refusal("network: {pods: 10.32.0.0/16}", "network.pods is 10.244.0.0/16 in the running cluster"),
                new Refusal(
                        "network: {services: 10.112.0.0/12}",
                        "network.services is 10.96.0.0/12 in the running cluster"),
                new Refusal("network: {domain: shop.local}", "network.domain is cluster.local in the running cluster"),
                new Refusal("network: {plugin: none}", "network.plugin cannot change"),
                new Refusal("hosts: {w1: {name: w9}}", "a Node cannot be renamed"),
                new Refusal("hosts: {cp1: {nodeAddress: 192.0.2.9}}", "a member's nodeAddress cannot change"));
    }

    @BeforeAll
    static void install() {
        running = ModelRun.applied(World.bare(), ClusterFiles.with(), 0);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aChangeIsRefusedBeforeAnyStep(Refusal refusal) {
        World world = running.copy();

        Outcome outcome = new ModelRun(world, refusal.file(), 0).apply();

        assertThat(outcome.ending()).isEqualTo(Outcome.Ending.REFUSED);
        assertThat(outcome.last().problems())
                .filteredOn(problem -> problem.kind() == Problem.Kind.REFUSAL)
                .anyMatch(problem -> problem.message().contains(refusal.message()));
        assertThat(world.isUntouched()).isTrue();
    }
}
