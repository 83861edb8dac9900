package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.DURATION;
import static dev.trueup.input.Type.Simple.KUBERNETES_VERSION;
import static dev.trueup.input.Type.Simple.STRING;
import static dev.trueup.input.Type.Simple.TEXT;

import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.ListOf;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.HooksSpec;
import dev.trueup.spec.RolloutSpec;
import dev.trueup.spec.UpgradeSpec;
import java.time.Duration;

/** The fields that say how changes spread over the hosts. */
final class RolloutSchema {
    private static final int MOST_HOPS = 20;

    static final Group ROLLOUT = Group.of(
            defaulted(
                    "maxUnavailable",
                    TEXT,
                    "1",
                    "How many workers may restart or be drained together, after the first: a number or a percentage."),
            optional("pause", DURATION, "How long to wait between the batches of an upgrade or of `maintain`."));

    static final Group UPGRADE = Group.of(optional(
            "via",
            new ListOf(KUBERNETES_VERSION, MOST_HOPS),
            "The versions on the way; by default the newest patch of each minor."));

    private static final Group HOOK = Group.of(
            optional("local", STRING, "A shell command for the machine that runs trueup."),
            optional("host", STRING, "A shell command for the host, as root."));

    static final Group HOOKS = Group.of(
            optional("beforeDrain", HOOK, "Runs before a host is taken out of service."),
            optional("afterDrain", HOOK, "Runs when it is back."),
            defaulted("timeout", DURATION, "5m", "How long each command may take."));

    private RolloutSchema() {}

    static RolloutSpec rollout(Values rollout) {
        return new RolloutSpec(rollout.get("maxUnavailable", String.class), rollout.find("pause", Duration.class));
    }

    static UpgradeSpec upgrade(Values upgrade) {
        return new UpgradeSpec(upgrade.list("via", KubernetesVersion.class));
    }

    static HooksSpec hooks(Values hooks) {
        return new HooksSpec(
                hook(hooks.group("beforeDrain")),
                hook(hooks.group("afterDrain")),
                hooks.get("timeout", Duration.class));
    }

    private static HooksSpec.Hook hook(Values hook) {
        return new HooksSpec.Hook(hook.find("local", String.class), hook.find("host", String.class));
    }
}
