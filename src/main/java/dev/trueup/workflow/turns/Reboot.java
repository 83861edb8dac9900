package dev.trueup.workflow.turns;

import dev.trueup.engine.Failure;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Reboots a host that is out of service, and waits until it lets trueup in again. */
record Reboot(String host, boolean ifRequired, List<Step> stepDown, Consumer<String> regainLock) implements Step {
    private static final Duration PATIENCE = Duration.ofMinutes(20);
    private static final Duration QUESTION = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofSeconds(1);

    static boolean isRequired(Shell shell) {
        Script script = Script.of(Reboot.class, "wants-reboot");
        return !Failure.unlessSucceeded(script, shell.read(script, QUESTION))
                .stdout()
                .isBlank();
    }

    @Override
    public void run(StepContext context) {
        Shell shell = context.shell(host);
        if (ifRequired && !isRequired(shell)) {
            return;
        }
        stepDown.forEach(step -> step.run(context));
        RunScript.on(host, Script.of(Reboot.class, "reboot")).run(context);
        awaitBoot(shell);
        regainLock.accept(host);
    }

    private static void awaitBoot(Shell shell) {
        Instant deadline = Instant.now().plus(PATIENCE);
        String last = "";
        while (Instant.now().isBefore(deadline)) {
            Batches.sleep(POLL);
            try {
                if (shell.read(Script.of(Reboot.class, "has-rebooted"), QUESTION)
                        .succeeded()) {
                    return;
                }
                last = "it still runs as before";
            } catch (RemoteException e) {
                if (e.kind() == RemoteException.Kind.HOST_KEY) {
                    throw e;
                }
                last = String.valueOf(e.getMessage());
                shell.forgetFailure();
            }
        }
        throw new Failure("it is not back after " + PATIENCE.toMinutes() + " minutes: " + last);
    }
}
