package dev.trueup.cli;

import dev.trueup.engine.Scope;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Outcome;
import dev.trueup.workflow.turns.Maintenance;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code trueup maintain}. */
@Command(name = "maintain", description = "Drain each host in turn, work on it, and return it to service.")
final class MaintainCommand implements Callable<Integer> {
    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private LimitOption limit;

    @Option(names = "--upgrade-packages", description = "Upgrade the system's packages, with apt or dnf.")
    private boolean upgradePackages;

    @Option(names = "--run", paramLabel = "COMMAND", description = "Run this shell command as root.")
    private @Nullable String command;

    @Option(names = "--reboot", description = "Reboot, after the other work.")
    private boolean reboot;

    @Option(names = "--if-required", description = "Reboot only the hosts that ask for it.")
    private boolean ifRequired;

    @Option(
            names = {"-y", "--yes"},
            description = "Approve the plan without being asked.")
    private boolean yes;

    @Override
    public Integer call() {
        if (command != null && command.isBlank()) {
            throw new CommandException("--run names no command");
        }
        var work = new Maintenance(upgradePackages, Optional.ofNullable(command), reboot || ifRequired, ifRequired);
        if (!upgradePackages && command == null && !work.reboot()) {
            throw new CommandException("say what to do: --upgrade-packages, --run COMMAND, --reboot, or several");
        }
        ClusterSpec spec = cluster.load();
        Scope scope = limit.scope(spec);
        return cluster.connect(spec, run -> {
            var dialogue = new Dialogue(run.screen(), new Confirmation.YesOrNo(yes, run.prompter()));
            Outcome outcome = run.workflow().maintain(work, scope, ClusterRun.holder(), dialogue);
            return run.conclude(
                    dialogue,
                    outcome,
                    outcome.applied().isEmpty() ? "No host asks for a reboot." : "Every host is back in service.");
        });
    }
}
