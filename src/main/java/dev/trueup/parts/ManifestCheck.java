package dev.trueup.parts;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.time.Duration;

/** Has the API server judge a manifest before it is written, since the kubelet drops the pod of an invalid one. */
record ManifestCheck(Situation situation, String manifest) implements Step {
    private static final Duration DEADLINE = Duration.ofSeconds(45);

    @Override
    public void check(Fleet fleet) {
        ask(fleet.shell(situation.controlPlane().name()));
    }

    @Override
    public void run(StepContext context) {
        ask(context.shell(situation.controlPlane().name()));
    }

    private void ask(Shell shell) {
        Script script =
                Scripts.api(ManifestCheck.class, "check-manifest", situation).with("manifest", manifest);
        String complaint = shell.read(script, DEADLINE).stdout().strip();
        if (!complaint.isEmpty()) {
            throw new Failure(complaint);
        }
    }
}
