package dev.trueup.facts;

import java.time.Instant;
import java.util.List;

/**
 * A running process.
 *
 * @param started never earlier than the truth, so that a file is never wrongly taken for unread
 * @param executable ends in " (deleted)" once the program on disk has been replaced
 */
public record ProcessFact(int pid, Instant started, String executable, List<String> arguments) {
    public boolean runsReplacedProgram() {
        return executable.endsWith(" (deleted)");
    }
}
