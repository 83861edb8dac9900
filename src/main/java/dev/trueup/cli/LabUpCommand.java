package dev.trueup.cli;

import dev.trueup.lab.Demo;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabClusterFile;
import dev.trueup.lab.LabException;
import dev.trueup.lab.Program;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.release.Release;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code lab up}: from nothing to a Service that answers. */
@Command(name = "up", description = "Starts three hosts, writes their cluster file and applies it.")
final class LabUpCommand implements Callable<Integer> {
    private static final List<HostOptions> HOSTS =
            List.of(HostOptions.controlPlane("cp1"), HostOptions.worker("w1"), HostOptions.worker("w2"));

    @ParentCommand
    private LabCommand parent;

    @Spec
    private CommandSpec command;

    @Mixin
    private ClusterFileOption clusterFile;

    @Option(
            names = "--kubernetes",
            paramLabel = "VERSION",
            description = "The Kubernetes version (default: the lab's present one, or 1.33.4).")
    private @Nullable String kubernetes;

    @Option(names = "--hosts-only", description = "Stop before applying the file.")
    private boolean hostsOnly;

    @Override
    public Integer call() {
        Path file = clusterFile.path();
        Optional<KubernetesVersion> requested = Optional.ofNullable(kubernetes).map(LabUpCommand::parse);
        LabClusterFile.requireReplaceable(file);
        Lab lab = parent.lab();
        lab.start(requested.orElseGet(() -> lab.exists() ? lab.kubernetes() : Lab.DEFAULT_KUBERNETES));
        lab.add(HOSTS).forEach(host -> parent.progress(host.name() + " is up at " + host.address()));
        LabClusterFile.write(lab, file);
        parent.progress("wrote " + file);

        PrintWriter out = command.commandLine().getOut();
        String fileOption = file.equals(Path.of("cluster.yaml")) ? "" : " -f " + file;
        if (hostsOnly) {
            out.println("The hosts are ready. Next: sudo ./trueup apply" + fileOption);
            return ExitCode.OK;
        }
        int applied = apply(lab, file);
        if (applied != ExitCode.OK) {
            parent.progress("apply did not finish; the hosts stay up, and 'trueup lab up' goes on from here");
            return applied;
        }
        parent.progress("starting a web server on w1, and a pod on w2 that calls it");
        Demo demo = new Demo(lab, "w1", "w2");
        demo.deploy();
        out.println("A pod on w2 asked " + Demo.URL + " and got: " + demo.awaitAnswer());
        out.print("""

                Break the cluster, and let trueup repair it:
                  sudo ./trueup lab kubectl -n kube-system delete daemonset kube-proxy
                  sudo ./trueup plan%1$s
                  sudo ./trueup apply%1$s
                Look around with 'sudo ./trueup lab ssh cp1'. 'sudo ./trueup lab down' removes everything.
                """.formatted(fileOption));
        return ExitCode.OK;
    }

    /** The ordinary command, in a process of its own: only a whole process can enter the lab's network. */
    private static int apply(Lab lab, Path file) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        return Program.of(
                        lab.networkPrefix(),
                        java,
                        "-cp",
                        classPath,
                        Main.class.getName(),
                        "apply",
                        "--yes",
                        "-f",
                        file.toAbsolutePath().toString())
                .runAttached();
    }

    private static KubernetesVersion parse(String text) {
        int oldest = Release.oldest().minor();
        return KubernetesVersion.parse(text)
                .filter(version -> version.major() == 1 && version.minor() >= oldest)
                .orElseThrow(() -> new LabException("--kubernetes needs a full version from 1." + oldest
                        + " on, such as " + Lab.DEFAULT_KUBERNETES + ", not '" + text + "'"));
    }
}
