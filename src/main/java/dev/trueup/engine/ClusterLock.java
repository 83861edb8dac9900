package dev.trueup.engine;

import dev.trueup.remote.Fleet;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps two runs apart without the API: a flock on each control-plane host, held by a script that ends when its
 * heartbeats stop. A killed holder's lock therefore frees itself.
 */
public final class ClusterLock implements AutoCloseable {
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);
    private static final Duration ANSWER = Duration.ofSeconds(30);
    private static final String HELD = "held";

    private final Fleet fleet;
    private final String holder;
    private final Map<String, Shell.Session> sessions = new ConcurrentHashMap<>();
    private final CountDownLatch released = new CountDownLatch(1);

    private ClusterLock(Fleet fleet, String holder) {
        this.fleet = fleet;
        this.holder = holder;
    }

    /**
     * Takes the lock or throws {@link Failure} with the holder's name.
     *
     * @param hosts in an order that every operator agrees on, so that two runs cannot each get half
     */
    public static ClusterLock acquire(Fleet fleet, List<String> hosts, String holder) {
        ClusterLock lock = new ClusterLock(fleet, holder);
        Thread.startVirtualThread(lock::beat);
        try {
            hosts.forEach(lock::take);
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
        return lock;
    }

    /** Takes the lock again on a host that has rebooted, if it was held there. */
    public void regain(String host) {
        Shell.Session lost = sessions.get(host);
        if (lost != null) {
            lost.close();
            take(host);
        }
    }

    private void take(String host) {
        Shell.Session session =
                fleet.shell(host).open(Script.of(ClusterLock.class, "lock").with("holder", holder));
        sessions.put(host, session);
        String answer = session.readLine(ANSWER).orElseThrow(() -> new Failure("could not take the lock on " + host));
        if (!answer.equals(HELD)) {
            throw new Failure("another run is changing this cluster: " + answer + " holds the lock on " + host);
        }
    }

    private void beat() {
        try {
            while (!released.await(HEARTBEAT.toSeconds(), TimeUnit.SECONDS)) {
                sessions.values().forEach(session -> session.writeLine("alive"));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Another run needs every host that it can reach, so the loss of a few does not let one in. */
    public boolean isHeld() {
        return sessions.values().stream().filter(Shell.Session::isAlive).count() * 2 >= sessions.size();
    }

    @Override
    public void close() {
        released.countDown();
        sessions.values().forEach(Shell.Session::close);
    }
}
