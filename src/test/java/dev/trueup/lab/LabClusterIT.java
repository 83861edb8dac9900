package dev.trueup.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.PlainKubeadm;
import dev.trueup.it.support.TestLab;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The assembled binaries and images make a working cluster without trueup's help. */
@Tag("long")
class LabClusterIT {
    @AutoClose
    private final TestLab test = TestLab.threeHosts();

    @Test
    void plainKubeadmGivesAServiceThatAnswersAcrossWorkers() {
        new PlainKubeadm(test).install();

        test.assertServiceAnswers("w1", "w2");
        // kube-proxy and the demo's pod, each with its sandbox.
        assertThat(test.containerIds().get("w1")).hasSizeGreaterThanOrEqualTo(4);
    }
}
