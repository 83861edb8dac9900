package dev.trueup.cli;

import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code trueup status}. */
@Command(name = "status", description = "Show the hosts, the components' health and when certificates expire.")
final class StatusCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Override
    public Integer call() {
        return cluster.connect(cluster.load(), run -> {
            var report = new StatusReport(run.workflow().status(), Instant.now(), run.scrub());
            run.print(
                    () -> report.text(Terminal.style(Terminal.STDOUT)),
                    () -> report.json().put("log", run.log().path().toString()));
            return report.exitCode();
        });
    }
}
