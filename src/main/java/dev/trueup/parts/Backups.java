package dev.trueup.parts;

import dev.trueup.engine.Failure;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;

/** The backup that is taken by itself before a change that could lose data. */
public interface Backups {
    /** For plans that are never run. */
    Backups NONE = _ -> _ -> {
        throw new Failure("this command takes no backups");
    };

    Step before(Situation situation);
}
