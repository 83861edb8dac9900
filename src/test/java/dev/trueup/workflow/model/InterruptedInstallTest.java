package dev.trueup.workflow.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.kubeadm.Layout;
import dev.trueup.workflow.ModelRun;
import dev.trueup.workflow.Outcome;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An install that was killed when the control plane's other pods ran, and etcd did not yet. */
class InterruptedInstallTest {
    @ParameterizedTest
    @ValueSource(strings = {"kubernetes: 1.33.5", "network: {pods: 10.32.0.0/16}", "network: {services: 10.112.0.0/12}"})
    void whatItsManifestsFixCannotChange(String change) {
        World world = IntStream.range(0, 20)
                .mapToObj(schedule -> ModelRun.applied(World.bare(), ClusterFiles.with(), schedule))
                .flatMap(installed -> installed.history().stream().map(World.Moment::world))
                .filter(moment -> moment.controlPlane().staticPods.size() == 3 && !moment.controlPlane().has(Layout.ETCD_MEMBER))
                .findFirst()
                .orElseThrow();

        assertThat(new ModelRun(world, ClusterFiles.with(change), 0).apply().ending()).isEqualTo(Outcome.Ending.REFUSED);
        assertThat(world.isUntouched()).isTrue();
    }
}
