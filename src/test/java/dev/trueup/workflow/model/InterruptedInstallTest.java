package dev.trueup.workflow.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.kubeadm.Layout;
import dev.trueup.workflow.ModelRun;
import dev.trueup.workflow.Outcome;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an install that was killed has already fixed, although the usual sign of it is not there yet. */
class InterruptedInstallTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"kubernetes: 1.32.5", "network: {pods: 10.32.0.0/16}", "network: {services: 10.112.0.0/12}"})
    void manifestsThatCameBeforeEtcd(String change) {
        assertRefused(
                change,
                world -> world.controlPlane().staticPods.size() == 3
                        && !world.controlPlane().has(Layout.ETCD_MEMBER));
    }

    @Test
    void routesThatCameBeforeTheBridge() {
        assertRefused(
                "network: {plugin: none}",
                world -> world.controlPlane().units.containsKey("trueup-network")
                        && world.machines.stream()
                                .allMatch(host -> host.startingWith("/etc/cni/").isEmpty()));
    }

    /** Kills an install at the first moment of a kind; any order of changes will do. */
    private static void assertRefused(String change, Predicate<World> state) {
        World world = IntStream.range(0, 20)
                .mapToObj(schedule -> ModelRun.applied(World.bare(), ClusterFiles.with(), schedule))
                .flatMap(installed -> installed.history().stream().map(World.Moment::world))
                .filter(state)
                .findFirst()
                .orElseThrow();

        assertThat(new ModelRun(world, ClusterFiles.with(change), 0).apply().ending())
                .isEqualTo(Outcome.Ending.REFUSED);
        assertThat(world.isUntouched()).isTrue();
    }
}
