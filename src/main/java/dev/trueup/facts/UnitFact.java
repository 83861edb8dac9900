package dev.trueup.facts;

import java.util.Optional;

/**
 * A systemd unit.
 *
 * @param state systemd's ActiveState
 * @param fileState systemd's UnitFileState
 */
public record UnitFact(String state, String fileState, Optional<ProcessFact> process) {
    public static final UnitFact MISSING = new UnitFact("inactive", "", Optional.empty());

    public boolean active() {
        return state.equals("active");
    }

    /** Whether it starts at boot. */
    public boolean enabled() {
        return fileState.equals("enabled");
    }
}
