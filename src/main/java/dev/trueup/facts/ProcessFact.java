package dev.trueup.facts;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A running process.
 *
 * @param started never earlier than the truth, so that a file is never wrongly taken for unread
 * @param executable ends in " (deleted)" once the program on disk has been replaced
 * @param environment only PATH, the proxy variables and trueup's own, since others may be secret; empty if unreadable
 */
public record ProcessFact(
        int pid, Instant started, String executable, List<String> arguments, Map<String, String> environment) {
    public boolean runsReplacedProgram() {
        return executable.endsWith(" (deleted)");
    }
}
