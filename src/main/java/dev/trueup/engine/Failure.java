package dev.trueup.engine;

import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import java.util.List;

/** Something did not work, and the message tells the user what and why. */
public final class Failure extends RuntimeException {
    private static final int EVIDENCE_LINES = 30;

    public Failure(String message) {
        super(message);
    }

    /** Passes a good result through, and turns any other into a failure that quotes the script's last words. */
    public static Result unlessSucceeded(Script script, Result result) {
        if (result.succeeded()) {
            return result;
        }
        String output = (script.secretOutput() ? "" : result.stdout()) + result.stderr();
        List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
        String ending = result.exitCode() == Result.TIMED_OUT ? "ran out of time" : "exited with " + result.exitCode();
        List<String> last = lines.subList(Math.max(0, lines.size() - EVIDENCE_LINES), lines.size());
        throw new Failure(script.name() + " " + ending + (last.isEmpty() ? "" : ":\n" + String.join("\n", last)));
    }
}
