package dev.trueup.spec;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How fast restarts spread.
 *
 * @param maxUnavailable a number of workers, or a percentage of them such as 25%
 * @param pause between the batches of a drain
 */
public record RolloutSpec(String maxUnavailable, Optional<Duration> pause) {
    /** How many of so many nodes may be disrupted together: a percentage is rounded down, but never to none. */
    public int atOnce(int nodes) {
        int number = Integer.parseInt(maxUnavailable.replace("%", ""));
        return Math.max(1, maxUnavailable.endsWith("%") ? nodes * number / 100 : number);
    }

    void check(List<Finding> findings) {
        if (!maxUnavailable.matches("[1-9]\\d{0,4}|([1-9]\\d?|100)%")) {
            findings.add(Finding.error(
                    "rollout.maxUnavailable", "must be a number from 1, or a percentage from 1% to 100%"));
        }
    }
}
