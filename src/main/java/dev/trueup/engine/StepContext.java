package dev.trueup.engine;

import dev.trueup.remote.Fleet;
import dev.trueup.remote.Shell;
import dev.trueup.spec.Secret;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** What steps of one round share: the hosts, and secrets that one step makes for another. */
public final class StepContext {
    private final Fleet fleet;
    private final Map<String, Secret> handedOver = new ConcurrentHashMap<>();

    public StepContext(Fleet fleet) {
        this.fleet = fleet;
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
