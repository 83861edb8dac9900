package dev.trueup.cli;

import dev.trueup.input.Problem;
import dev.trueup.input.Reading;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code trueup validate}. */
@Command(name = "validate", description = "Check the cluster file, without connecting to anything.")
final class ValidateCommand implements Callable<Integer> {
    @Mixin
    private ClusterFileOption file;

    @Mixin
    private OutputOption output;

    record Report(boolean valid, String name, String kubernetes, List<String> hosts, List<Problem> problems) {}

    @Override
    public Integer call() {
        Reading reading = file.read();
        ClusterSpec spec = file.accept(reading);
        List<String> hosts = spec.hosts().stream().map(HostSpec::name).toList();
        if (output.isJson()) {
            output.printJson(new Report(true, spec.name(), spec.kubernetes().toString(), hosts, reading.problems()));
        } else {
            output.out()
                    .printf(
                            "%s is valid: cluster %s, Kubernetes %s, %d %s%n",
                            file.path(),
                            spec.name(),
                            spec.kubernetes(),
                            hosts.size(),
                            hosts.size() == 1 ? "host" : "hosts");
        }
        return ExitCode.OK;
    }
}
