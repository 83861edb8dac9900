package dev.trueup.engine;

import dev.trueup.remote.Script;
import java.time.Duration;

/**
 * Runs a script that changes nothing and waits for a condition. The script gives up after {@code $patience} seconds
 * and prints its evidence.
 */
public record Await(String host, Script script, Duration patience) implements Step {
    private static final Duration TIME_FOR_EVIDENCE = Duration.ofSeconds(45);

    @Override
    public void run(StepContext context) {
        Script timed = script.with("patience", Long.toString(patience.toSeconds()));
        Failure.unlessSucceeded(script, context.shell(host).read(timed, patience.plus(TIME_FOR_EVIDENCE)));
    }
}
