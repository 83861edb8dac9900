package dev.trueup.parts;

import dev.trueup.artifacts.Artifact;
import dev.trueup.artifacts.ArtifactException;
import dev.trueup.artifacts.ArtifactStore;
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
import java.time.Duration;

/**
 * Puts a program, or an archive of programs, on a host. Nothing is in place before its digest has been checked there.
 *
 * @param lastProgram for an archive, the program that later runs judge it by, which is therefore moved into place last;
 *     empty when the artifact is itself the program
 */
public record InstallArtifact(
        ArtifactStore store, boolean byHost, String host, Artifact artifact, String folder, String lastProgram)
        implements Step {
    private static final Duration DEADLINE = Duration.ofMinutes(15);
    private static final Duration CHECK_DEADLINE = Duration.ofSeconds(60);

    public static InstallArtifact of(
            ArtifactStore store, ClusterSpec spec, Host host, Artifact artifact, String folder, String lastProgram) {
        boolean byHost = spec.artifacts().fetch() == ArtifactsSpec.Fetch.HOSTS && !artifact.isLocal();
        return new InstallArtifact(store, byHost, host.name(), artifact, folder, lastProgram);
    }

    @Override
    public void check(Fleet fleet) {
        if (!byHost) {
            asFailure(() -> store.check(artifact));
            return;
        }
        Result result = fleet.shell(host).read(download("check-download"), CHECK_DEADLINE);
        if (!result.succeeded()) {
            throw new Failure(host + " cannot download " + artifact.name() + ": "
                    + result.stderr().strip());
        }
    }

    @Override
    public void prepare() {
        if (!byHost) {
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
        if (byHost) {
            Failure.unlessSucceeded(script, shell.change(script, DEADLINE));
            return;
        }
        ArtifactStore.Verified copy = store.fetch(artifact);
        Script receive = script.with("url", "").with("sha256", copy.sha256());
        Failure.unlessSucceeded(receive, shell.feed(receive, copy.file(), DEADLINE));
    }

    private Script download(String name) {
        return Script.of(InstallArtifact.class, name)
                .using(Script.of(InstallArtifact.class, "downloading"))
                .with("url", artifact.location())
                .with("checksum_url", artifact.checksumLocation())
                .with("file_name", artifact.fileName())
                .with("sha256", artifact.pinnedSha256().orElse(""));
    }

    private static void asFailure(Runnable work) {
        try {
            work.run();
        } catch (ArtifactException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        }
    }
}
