package dev.trueup.workflow.model;

import dev.trueup.artifacts.Artifact;
import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The shells of a world's hosts, which a file finds by their addresses. */
public record ModelFleet(World world, ClusterSpec spec) implements Fleet {
    /** The "file" of an artifact is named after its version. */
    public static final ArtifactStore ARTIFACTS = new ArtifactStore() {
        @Override
        public void check(Artifact artifact) {}

        @Override
        public Verified fetch(Artifact artifact) {
            return new Verified(Path.of(artifact.version()), "");
        }

        @Override
        public KubernetesVersion newestPatch(ArtifactsSpec sources, int minor) {
            return new KubernetesVersion(1, minor, 9);
        }
    };

    @Override
    public Shell shell(String name) {
        HostSpec wanted = spec.hosts().stream()
                .filter(host -> host.name().equals(name))
                .findFirst()
                .orElseThrow();
        return new ModelShell(
                world,
                world.machines.stream()
                        .filter(host -> host.address.equals(wanted.address()))
                        .findFirst()
                        .orElseThrow());
    }

    @Override
    public void close() {}

    private record ModelShell(World world, Machine host) implements Shell {
        @Override
        public String connect() {
            return host.address;
        }

        @Override
        public Result read(Script script, Duration deadline) {
            synchronized (world) {
                return Answers.to(new Run(world, host, script));
            }
        }

        @Override
        public Result change(Script script, Duration deadline) {
            Run run = new Run(world, host, script);
            synchronized (world) {
                Interpreter.run(run);
            }
            // Of what comes with a token, the model's join needs only the endpoint.
            return Answers.printed(script.name().equals("create-token") ? run.get("endpoint") : "");
        }

        @Override
        public Result feed(Script script, Path file, Duration deadline) {
            Run run = new Run(world, host, script);
            run.require(script.name().equals("install-artifact"), "the model does not know the script");
            synchronized (world) {
                HostScripts.install(run, file.toString());
            }
            return Answers.printed("");
        }

        @Override
        public Result feed(Script script, Supplier<InputStream> input, Duration deadline) {
            throw new IllegalStateException("the model does not know the script " + script.name());
        }

        @Override
        public Result stream(Script script, Consumer<String> lines, Duration deadline) {
            throw new IllegalStateException("the model does not know the script " + script.name());
        }

        @Override
        public Session open(Script script) {
            throw new IllegalStateException("the model does not know the script " + script.name());
        }
    }
}
