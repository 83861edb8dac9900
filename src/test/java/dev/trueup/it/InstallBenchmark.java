package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.PlainKubeadm;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.LabHost;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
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
        List<Double> floor = new ArrayList<>();
        List<Double> trueup = new ArrayList<>();
        for (int pair = 0; pair < PAIRS; pair++) {
            floor.add(seconds(() -> new PlainKubeadm(LAB).install()));
            trueup.add(seconds(() -> new Cluster(LAB).apply()));
        }
        report("plain kubeadm", floor);
        report("trueup apply", trueup);
        System.out.printf(Locale.ROOT, "ratio of medians: %.2f%n", median(trueup) / median(floor));
    }

    private static double seconds(Runnable install) {
        Concurrently.forEach(LAB.nodes(), LabHost::wipe);
        long start = System.nanoTime();
        install.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        assertThat(LAB.kubectl("-n", "kube-system", "get", "deployment/coredns"))
                .contains("2/2");
        return seconds;
    }

    private static void report(String name, List<Double> times) {
        System.out.printf(
                Locale.ROOT,
                "%s: median %.1f s, from %.1f to %.1f s, %d runs%n",
                name,
                median(times),
                Collections.min(times),
                Collections.max(times),
                times.size());
    }

    private static double median(List<Double> times) {
        List<Double> sorted = times.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
