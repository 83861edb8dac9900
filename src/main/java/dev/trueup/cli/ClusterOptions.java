package dev.trueup.cli;

import dev.trueup.artifacts.ArtifactCache;
import dev.trueup.artifacts.ArtifactException;
import dev.trueup.engine.Failure;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Masker;
import dev.trueup.remote.Passwords;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.RunLog;
import dev.trueup.remote.SshFleet;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Workflow;
import dev.trueup.workflow.backup.Archiver;
import dev.trueup.workflow.doctor.Doctor;
import java.util.Map;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The mixin of every command that connects to the hosts. */
final class ClusterOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Mixin
    private ClusterFileOption file;

    @Mixin
    private OutputOption output;

    @Mixin
    private PasswordOptions passwordOptions;

    ClusterSpec load() {
        return file.load();
    }

    /** Opens the log and the connections around the work, whose exit code it returns. */
    int connect(ClusterSpec spec, ToIntFunction<ClusterRun> work) {
        Passwords passwords = passwordOptions.read(Prompter.standard(output.err()), System.getenv());
        var masker = new Masker();
        passwords.login().ifPresent(masker::add);
        passwords.become().ifPresent(masker::add);
        spec.secrets().forEach(masker::add);
        var scrub = new Scrubber(masker::maskPatterns, masker::mask);
        try (RunLog log = RunLog.open(command.name(), masker)) {
            try (Fleet fleet = new SshFleet(spec.hosts(), passwords, log);
                    Progress progress = Progress.open(output.err(), log::note, scrub)) {
                var artifacts = new ArtifactCache(System.getenv(), spec.proxy());
                var archiver = new Archiver(fleet, RunLog.stateFolder(), progress);
                var workflow = new Workflow(spec, fleet, artifacts, archiver, progress);
                var doctor = new Doctor(spec, fleet, artifacts, progress);
                int exitCode =
                        work.applyAsInt(new ClusterRun(spec, workflow, doctor, archiver, output, progress, scrub, log));
                log.note("exit code " + exitCode);
                return exitCode;
            } catch (Failure | RemoteException | ArtifactException e) {
                String message = scrub.evidence(String.valueOf(e.getMessage()));
                log.note("error: " + message);
                var masked =
                        new CommandException(message, Map.of("log", log.path().toString()));
                masked.initCause(e);
                throw masked;
            }
        }
    }
}
