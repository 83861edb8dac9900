package dev.trueup.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.JsonNodeFactory;

/** {@code trueup kubeconfig}. */
@Command(name = "kubeconfig", description = "Print, write or merge the administrator's kubeconfig.")
final class KubeconfigCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Option(names = "--write", paramLabel = "FILE", description = "Write it to this file, with mode 0600.")
    private Optional<Path> write = Optional.empty();

    @Option(names = "--merge", description = "Add it to the first file of $KUBECONFIG, or to ~/.kube/config.")
    private boolean merge;

    @Option(names = "--force", description = "Replace a different file, or another cluster's entries of the same name.")
    private boolean force;

    @Option(names = "--server", paramLabel = "URL", description = "Reach the API at this address instead.")
    private Optional<String> server = Optional.empty();

    @Override
    public Integer call() {
        if (merge && write.isPresent()) {
            throw new CommandException(
                    "--write and --merge exclude each other; $KUBECONFIG names the file to merge into");
        }
        server.ifPresent(KubeconfigCommand::checkServer);
        return cluster.connect(cluster.load(), run -> {
            var admin = run.workflow().adminCredentials();
            var config = new Kubeconfig(
                    run.spec().name(),
                    server.orElse(admin.server()),
                    admin.tlsServerName(),
                    admin.caData(),
                    admin.certificateData(),
                    admin.keyData());
            if (merge) {
                Path file = KubeconfigFile.usersOwn(System.getenv());
                new KubeconfigFile(file, force).merge(config);
                report(
                        run,
                        config,
                        file,
                        "Merged into %s. Try: kubectl --context %s get nodes%n".formatted(file, config.name()));
            } else if (write.isPresent()) {
                Path file = write.get();
                new KubeconfigFile(file, force).write(config);
                report(
                        run,
                        config,
                        file,
                        "Wrote %s. Use it with kubectl's --kubeconfig, or as $KUBECONFIG.%n".formatted(file));
            } else {
                run.print(config::yaml, config::tree);
                if (run.output().out().checkError()) {
                    throw new CommandException("could not write the kubeconfig to standard output");
                }
            }
            return ExitCode.OK;
        });
    }

    private static void report(ClusterRun run, Kubeconfig config, Path file, String text) {
        run.print(
                () -> text,
                () -> JsonNodeFactory.instance
                        .objectNode()
                        .put("file", file.toString())
                        .put("context", config.name())
                        .put("server", config.server()));
    }

    private static void checkServer(String url) {
        if (!url.matches("https://[^\\s/:@?#][^\\s@?#]*")) {
            throw new CommandException("--server must be a URL such as https://HOST:6443");
        }
    }
}
