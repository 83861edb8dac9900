package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.PlainKubeadm;
import dev.trueup.it.support.TestLab;
import dev.trueup.it.support.Timings;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.LabHost;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Times an install by trueup and by plain kubeadm, in turns on the same hosts. It reports, and judges no time. */
class InstallBenchmark {
    private static final int PAIRS = Integer.getInteger("pairs", 3);

    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    @Test
    void install() {
        LAB.trueup("validate").run().orFail("build trueup");
        Timings floor = new Timings("plain kubeadm");
        Timings trueup = new Timings("trueup apply");
        for (int pair = 0; pair < PAIRS; pair++) {
            time(floor, () -> new PlainKubeadm(LAB).install());
            time(trueup, () -> new Cluster(LAB).apply());
        }
        trueup.reportAgainst(floor);
    }

    private static void time(Timings timings, Runnable install) {
        Concurrently.forEach(LAB.nodes(), LabHost::wipe);
        timings.time(install);
        assertThat(LAB.kubectl("-n", "kube-system", "get", "deployment/coredns"))
                .contains("2/2");
    }
}
