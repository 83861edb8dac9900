package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Killer;
import dev.trueup.it.support.TestLab;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A sample of the kill sweep. */
class KillSampleIT {
    /** Among them the moment after the kubelet has started and before init would have ended. */
    private static final Pattern SAMPLE = Pattern.compile(
            "done cp1: (install kubeadm|start the kubelet|start kube-apiserver)"
                    + "|start cp1: start etcd|done cluster: let administrators in|done w1: join the cluster|done w2: route.*");

    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    private final Killer killer = new Killer(LAB);

    @BeforeEach
    void blankHosts() {
        killer.startOver();
    }

    @Test
    void killsAtSomeBoundaries() throws InterruptedException {
        killer.atBoundaries(SAMPLE.asMatchPredicate());
        assertThat(killer.usedBoundaries())
                .contains("done cp1: start the kubelet")
                .hasSizeGreaterThanOrEqualTo(4);
        killer.assertWhole();
    }

    @Test
    void aPowerCutMidJoin() throws InterruptedException {
        killer.cutPowerMidJoin(LAB.host("w1"));
        killer.assertWhole();
    }
}
