package dev.trueup.workflow;

import dev.trueup.engine.ClusterLock;
import dev.trueup.engine.Events;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Parallel;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.workflow.observe.Observer;
import java.time.Duration;
import java.util.List;

/** Makes sure that a run is alone: no other holds the lock, and no step of a killed one is still at work. */
final class Exclusive {
    /** Longer than any step's own deadline. */
    private static final Duration LONGEST_STEP = Duration.ofMinutes(21);

    private Exclusive() {}

    static ClusterLock enter(ClusterSpec spec, Fleet fleet, Observer observer, Events events, String holder) {
        events.activity("connecting to " + spec.hosts().size() + (spec.hosts().size() == 1 ? " host" : " hosts"));
        List<HostSpec> hosts = observer.connect(spec.hosts());
        List<String> lockHosts = hosts.stream()
                .filter(HostSpec::isControlPlane)
                .map(HostSpec::name)
                .sorted()
                .toList();
        ClusterLock lock = ClusterLock.acquire(fleet, lockHosts, holder);
        try {
            awaitSteps(fleet, hosts, events);
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
        return lock;
    }

    static void awaitSteps(Fleet fleet, List<HostSpec> hosts, Events events) {
        Parallel.map(hosts, host -> awaitSteps(fleet.shell(host.name()), host.name(), events));
    }

    /** Says whether there was anything to wait for. */
    private static boolean awaitSteps(Shell shell, String host, Events events) {
        try {
            String running = runningSteps(shell, Duration.ZERO);
            if (running.isEmpty()) {
                return false;
            }
            events.activity("waiting for a step of an earlier run on " + host + ": " + running);
            running = runningSteps(shell, LONGEST_STEP);
            if (!running.isEmpty()) {
                throw new Failure("a step of an earlier run does not end on " + host + ": " + running);
            }
            return true;
        } catch (RemoteException e) {
            // The observation that follows finds the host silent too, and decides what that means.
            return false;
        }
    }

    private static String runningSteps(Shell shell, Duration patience) {
        Script script =
                Scripts.watching(Exclusive.class, "await-steps").with("patience", Long.toString(patience.toSeconds()));
        return Failure.unlessSucceeded(script, shell.read(script, patience.plusSeconds(30)))
                .stdout()
                .strip()
                .replace("\n", ", ");
    }
}
