package dev.trueup.cli;

import dev.trueup.spec.ClusterSpec;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code trueup certs}. */
@Command(
        name = "certs",
        description = "List every certificate, as it is on disk and as it is served.",
        subcommands = CertsRenewCommand.class)
final class CertsCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Override
    public Integer call() {
        ClusterSpec spec = cluster.load();
        return cluster.connect(spec, run -> {
            var report = new CertsReport(spec.name(), run.workflow().certificates(), run.scrub());
            run.print(
                    () -> report.text(Terminal.style(Terminal.STDOUT)),
                    () -> report.json().put("log", run.log().path().toString()));
            return report.exitCode();
        });
    }
}
