package dev.trueup.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.PlainKubeadm;
import dev.trueup.it.support.TestLab;
import dev.trueup.it.support.Timings;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.release.KubernetesVersion;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Times one minor's upgrade by trueup and by plain kubeadm, in turns on the same hosts. It reports, and judges no time. */
class UpgradeBenchmark {
    private static final int PAIRS = Integer.getInteger("pairs", 1);
    private static final KubernetesVersion FROM = new KubernetesVersion(1, 32, 3);
    private static final KubernetesVersion TO = Lab.DEFAULT_KUBERNETES;

    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    @Test
    void upgrade() {
        LAB.lab().start(FROM);
        Timings floor = new Timings("plain kubeadm");
        Timings trueup = new Timings("trueup apply");
        for (int pair = 0; pair < PAIRS; pair++) {
            time(floor, () -> new PlainKubeadm(LAB).install(), () -> new PlainKubeadm(LAB).upgrade(TO));
            time(trueup, () -> apply(FROM), () -> apply(TO));
        }
        trueup.reportAgainst(floor);
    }

    private static void apply(KubernetesVersion version) {
        LAB.editFile(file -> file.put("kubernetes", version.toString()));
        new Cluster(LAB).apply();
    }

    private static void time(Timings timings, Runnable install, Runnable upgrade) {
        Concurrently.forEach(LAB.nodes(), LabHost::wipe);
        install.run();
        timings.time(upgrade);
        assertThat(LAB.kubectl("get", "nodes", "--no-headers").lines())
                .hasSize(3)
                .allMatch(node -> node.matches("\\S+ +Ready .* " + TO.tag()));
        assertThat(LAB.kubectl("get", "--raw", "/version")).contains(TO.tag());
    }
}
