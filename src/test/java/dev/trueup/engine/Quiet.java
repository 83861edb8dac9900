package dev.trueup.engine;

import dev.trueup.remote.Fleet;
import dev.trueup.remote.RemoteException;
import dev.trueup.remote.Shell;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Stand-ins for tests whose steps need no host. */
public final class Quiet {
    public static final Events EVENTS = new Events() {
        @Override
        public void activity(String text) {}

        @Override
        public void roundStarted(int number, List<Change> changes) {}

        @Override
        public void started(Change change) {}

        @Override
        public void finished(Change change, Duration took) {}

        @Override
        public void failed(Change change, String message) {}

        @Override
        public void skipped(Change change) {}
    };

    public static final Fleet NO_HOSTS = new Fleet() {
        @Override
        public Shell shell(String host) {
            throw new RemoteException(RemoteException.Kind.UNREACHABLE, host + " is off");
        }

        @Override
        public void close() {}
    };

    private Quiet() {}

    public static Change.Builder change(String host, String title) {
        return Change.on(Target.host(host), title).because("a test");
    }

    public static Plan plan(Change.Builder... changes) {
        Findings findings = new Findings();
        Stream.of(changes).forEach(findings::change);
        return findings.toPlan(Map.of());
    }
}
