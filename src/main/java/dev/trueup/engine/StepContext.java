package dev.trueup.engine;

import dev.trueup.remote.Fleet;
import dev.trueup.remote.Shell;
import dev.trueup.spec.Secret;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What the steps of one change share: the hosts, and secrets that one step makes for the next. */
public final class StepContext {
    private final Fleet fleet;
    private final Map<String, Secret> handedOver = new HashMap<>();

    public StepContext(Fleet fleet) {
        this.fleet = fleet;
    }

    public Fleet fleet() {
        return fleet;
    }

    public Shell shell(String host) {
        return fleet.shell(host);
    }

    public void handOver(String name, Secret value) {
        handedOver.put(name, value);
    }

    public Secret take(String name) {
        return Objects.requireNonNull(handedOver.get(name), name);
    }
}
