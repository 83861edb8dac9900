package dev.trueup.cli;

import dev.trueup.remote.RunLog;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.Workflow;
import dev.trueup.workflow.backup.Archiver;
import dev.trueup.workflow.doctor.Doctor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** One command's access to a cluster and to the user. */
record ClusterRun(
        ClusterSpec spec,
        Workflow workflow,
        Doctor doctor,
        Archiver archiver,
        OutputOption output,
        Progress progress,
        Scrubber scrub,
        RunLog log) {
    /** Who holds the cluster's lock, for another operator to read. */
    static String holder() {
        return "%s@%s (pid %d, since %s)"
                .formatted(
                        System.getProperty("user.name"),
                        machine(),
                        ProcessHandle.current().pid(),
                        Instant.now().truncatedTo(ChronoUnit.SECONDS));
    }

    /** From uname, since InetAddress would wait for DNS and fail on a machine whose name is not in it. */
    private static String machine() {
        return Subprocess.output(new ProcessBuilder("uname", "-n")).orElse("unknown");
    }

    Prompter prompter() {
        return Prompter.standard(output.err());
    }

    Dialogue.Screen screen() {
        return new Dialogue.Screen(
                output.out(),
                output.err(),
                output.isJson(),
                spec.hosts().stream().map(HostSpec::name).toList(),
                Terminal.style(output.isJson() ? Terminal.STDERR : Terminal.STDOUT),
                scrub,
                progress::makeRoom);
    }

    /** Prints the result in the form that was asked for. */
    void print(Supplier<String> text, Supplier<ObjectNode> json) {
        progress.makeRoom();
        if (output.isJson()) {
            output.printJson(json.get());
        } else {
            output.out().print(text.get());
            output.out().flush();
        }
    }

    /** Ends a command that ran a plan, and returns its exit code. */
    int conclude(Dialogue dialogue, Outcome outcome, String success) {
        outcome.errors().forEach(error -> log.note("error: " + scrub.evidence(error)));
        archiver.automatic().ifPresent(taken -> {
            progress.makeRoom();
            output.err().println("A backup was taken first: " + taken.file());
        });
        return dialogue.conclude(spec.name(), outcome, log.path(), success);
    }
}
