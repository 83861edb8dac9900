package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Step;
import dev.trueup.remote.Script;
import java.util.List;

/** Notes on a host of work that was begun there, which any later run finishes. */
public final class Intents {
    /** The folder's name is its format version. */
    public static final String FOLDER = "/var/lib/trueup/intents-v1";

    /** From before the hooks and the drain until the host is back in service. */
    public static final String OUT_OF_SERVICE = FOLDER + "/out-of-service";

    /** From the end of the drain until then. */
    public static final String DRAINED = FOLDER + "/drained";

    private Intents() {}

    public static Step edit(Host host, List<String> noted, List<String> dropped) {
        return RunScript.on(
                host.name(),
                Script.of(Intents.class, "edit-intents")
                        .with("intents", FOLDER)
                        .with("noted", noted)
                        .with("dropped", dropped));
    }
}
