package dev.trueup.spec;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The user's commands around a host's drain.
 *
 * @param timeout for each command
 */
public record HooksSpec(Hook beforeDrain, Hook afterDrain, Duration timeout) {
    /** Shell commands for the operator's machine and for the host. */
    public record Hook(Optional<String> local, Optional<String> host) {}

    void check(List<Finding> findings) {
        if (!timeout.isPositive() || timeout.compareTo(Duration.ofMinutes(20)) > 0) {
            findings.add(Finding.error("hooks.timeout", "must be from 1s to 20m"));
        }
    }
}
