package dev.trueup.engine;

import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.spec.Secret;
import java.time.Duration;
import java.util.Optional;

/**
 * Runs a script that changes a host, in a way that outlives trueup.
 *
 * @param gives the name under which its output is handed to later steps
 * @param takes the name of an earlier step's output, which the script gets as the variable of that name
 */
public record RunScript(String host, Script script, Duration deadline, Optional<String> gives, Optional<String> takes)
        implements Step {
    private static final Duration USUAL_DEADLINE = Duration.ofMinutes(3);

    public static RunScript on(String host, Script script) {
        return new RunScript(host, script, USUAL_DEADLINE, Optional.empty(), Optional.empty());
    }

    public RunScript within(Duration time) {
        return new RunScript(host, script, time, gives, takes);
    }

    public RunScript giving(String name) {
        return new RunScript(host, script.withSecretOutput(), deadline, Optional.of(name), takes);
    }

    public RunScript taking(String name) {
        return new RunScript(host, script, deadline, gives, Optional.of(name));
    }

    @Override
    public void run(StepContext context) {
        Script complete =
                takes.map(name -> script.with(name, context.take(name))).orElse(script);
        Result result = Failure.unlessSucceeded(script, context.shell(host).change(complete, deadline));
        gives.ifPresent(
                name -> context.handOver(name, new Secret(result.stdout().strip())));
    }
}
