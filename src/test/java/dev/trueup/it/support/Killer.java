package dev.trueup.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.lab.Concurrently;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kills runs of apply on one cluster until one is let finish, and checks that its CA never changes. */
public final class Killer {
    private static final Pattern BOUNDARY = Pattern.compile("\\[(\\S+)] (start|done): (.*?)( \\([\\d.]+s\\))?");
    private static final int KILLED = 128 + 9;

    private final TestLab lab;
    private final Cluster cluster;
    private final Set<String> usedBoundaries = new TreeSet<>();
    private String ca = "";
    private int kills;

    public Killer(TestLab lab) {
        this.lab = lab;
        this.cluster = new Cluster(lab);
    }

    public int kills() {
        return kills;
    }

    /** Each as "start|done target: title". */
    public Set<String> usedBoundaries() {
        return usedBoundaries;
    }

    /** The change that a line of progress begins or ends, without the numbers that differ from cluster to cluster. */
    public static Optional<String> boundary(String line) {
        Matcher matcher = BOUNDARY.matcher(line);
        return matcher.matches()
                ? Optional.of(matcher.group(2) + " " + matcher.group(1) + ": "
                        + matcher.group(3).replaceAll(" [\\d./]+$", ""))
                : Optional.empty();
    }

    /** Kills each run at its first wanted boundary that no run has been killed at yet. */
    public void atBoundaries(Predicate<String> wanted) throws InterruptedException {
        boolean killed = true;
        while (killed) {
            try (Background run = start()) {
                Optional<String> hit = run.awaitLine(line -> boundary(line)
                                .filter(found -> !usedBoundaries.contains(found) && wanted.test(found))
                                .isPresent())
                        .flatMap(Killer::boundary);
                killed = ended(hit.isPresent() ? run.kill() : run.finish());
                hit.ifPresent(usedBoundaries::add);
            }
        }
    }

    /** Kills each run at a random moment. The span grows, so that the chain ends on a slow machine too. */
    public void atRandomMoments(Random random) throws InterruptedException {
        boolean killed = true;
        for (int span = 8_000; killed; span += 1_000) {
            try (Background run = start()) {
                killed = ended(
                        run.endsWithin(Duration.ofMillis(1_000 + random.nextInt(span))) ? run.finish() : run.kill());
            }
        }
    }

    /** Cuts a worker's power while it holds its token, in a run that must then finish the others. */
    public void cutPowerMidJoin(LabHost worker) throws InterruptedException {
        try (Background run = start()) {
            assertThat(run.awaitLine(line -> line.equals("[" + worker.name() + "] start: join the cluster")))
                    .isPresent();
            worker.run("timeout 60 sh -c 'until [ -e /etc/kubernetes/bootstrap-kubelet.conf ]; do sleep 0.02; done'");
            worker.powerCut();
            Output output = run.finish();
            assertThat(output.exitCode()).as(output.stdout() + output.stderr()).isEqualTo(3);
        }
        checkCa();
        worker.boot();
        cluster.apply();
    }

    /** The cluster works, with the CA that it had from the first. */
    public void assertWhole() {
        checkCa();
        assertThat(ca).contains("CERTIFICATE");
        cluster.assertSettled();
        lab.assertServiceAnswers("w1", "w2");
    }

    public void startOver() {
        Concurrently.forEach(lab.nodes(), LabHost::wipe);
        ca = "";
    }

    private Background start() {
        return Background.start(lab.trueup("apply", "--yes"));
    }

    /** Says whether the run was killed; one that was not must have succeeded. */
    private boolean ended(Output output) {
        assertThat(output.exitCode())
                .as("%s%n%s", output.stdout(), output.stderr())
                .isIn(0, KILLED);
        checkCa();
        if (output.exitCode() == KILLED) {
            kills++;
        }
        return output.exitCode() == KILLED;
    }

    private void checkCa() {
        String now = cluster.ca();
        if (ca.isEmpty() && now.contains("END CERTIFICATE")) {
            ca = now;
        } else if (!ca.isEmpty()) {
            assertThat(now).isEqualTo(ca);
        }
    }
}
