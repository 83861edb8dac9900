package dev.trueup.parts;

import dev.trueup.artifacts.Artifact;
import dev.trueup.artifacts.ArtifactException;
import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Change;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ClusterSpec;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Puts a program, or an archive of programs, on a host. Nothing is in place before its digest has been checked there.
 *
 * @param route present if the host downloads it itself
 * @param lastProgram for an archive, the program that later runs judge it by, which is therefore moved into place last;
 *     empty when the artifact is itself the program
 */
public record InstallArtifact(
        ArtifactStore store,
        Optional<HostRoute> route,
        String host,
        Artifact artifact,
        String folder,
        String lastProgram)
        implements Step {
    private static final Duration DEADLINE = Duration.ofMinutes(15);
    private static final Duration CHECK_DEADLINE = Duration.ofSeconds(60);

    /** What a host's own download needs: the proxy, and the CAs that the host may not have been given yet. */
    public record HostRoute(HostProxy proxy, String caBundle) {}

    /** Makes the steps of one plan. */
    public record Source(ArtifactStore store, ClusterSpec spec, HostProxy proxy) {
        /** Adds the step to a change, and has the change wait for what a download on the host needs. */
        public Change.Builder install(
                Change.Builder change, Host host, Artifact artifact, String folder, String lastProgram) {
            var step = new InstallArtifact(store, route(artifact), host.name(), artifact, folder, lastProgram);
            if (step.byHost()) {
                change.follows(Stage.packages(host), TrustStore.current(host));
            }
            return change.then(step);
        }

        /** Checks and downloads what a later plan will install. */
        public Step fetching(Host host, Artifact artifact) {
            var later = new InstallArtifact(store, route(artifact), host.name(), artifact, "", "");
            return new Step() {
                @Override
                public void check(Fleet fleet) {
                    later.check(fleet);
                }

                @Override
                public void run(StepContext context) {
                    later.prepare();
                }
            };
        }

        private Optional<HostRoute> route(Artifact artifact) {
            return spec.artifacts().fetch() == ArtifactsSpec.Fetch.HOSTS && !artifact.isLocal()
                    ? Optional.of(new HostRoute(proxy, spec.os().caBundle().orElse("")))
                    : Optional.empty();
        }
    }

    public boolean byHost() {
        return route.isPresent();
    }

    @Override
    public void check(Fleet fleet) {
        if (route.isEmpty()) {
            asFailure(() -> store.check(artifact));
            return;
        }
        Script script = download("check-download")
                .using(TrustStore.functions())
                .with("ca_bundle", route.get().caBundle());
        Result result = fleet.shell(host).read(script, CHECK_DEADLINE);
        if (!result.succeeded()) {
            String via = route.get()
                    .proxy()
                    .via(URI.create(artifact.location()))
                    .map(" through the proxy "::concat)
                    .orElse("");
            throw new Failure(host + " cannot download " + artifact.name() + via + ": "
                    + result.stderr().strip());
        }
    }

    @Override
    public void prepare() {
        if (!byHost()) {
            asFailure(() -> store.fetch(artifact));
        }
    }

    @Override
    public void run(StepContext context) {
        Shell shell = context.shell(host);
        Script script = Scripts.owning(download("install-artifact"))
                .with("name", artifact.name())
                .with("folder", folder)
                .with("last_program", lastProgram);
        if (byHost()) {
            Failure.unlessSucceeded(script, shell.change(script, DEADLINE));
            return;
        }
        ArtifactStore.Verified copy = store.fetch(artifact);
        Script receive = script.with("url", "").with("sha256", copy.sha256());
        Failure.unlessSucceeded(receive, shell.feed(receive, copy.file(), DEADLINE));
    }

    private Script download(String name) {
        Script script = Script.of(InstallArtifact.class, name)
                .using(Script.of(InstallArtifact.class, "downloading"))
                .with("url", artifact.location())
                .with("checksum_url", artifact.checksumLocation())
                .with("file_name", artifact.fileName())
                .with("sha256", artifact.pinnedSha256().orElse(""));
        return route.map(own -> own.proxy().into(script, List.of(URI.create(artifact.location()))))
                .orElse(script);
    }

    private static void asFailure(Runnable work) {
        try {
            work.run();
        } catch (ArtifactException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        }
    }
}
