package dev.trueup.parts.endpoint;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.StableName;
import dev.trueup.parts.Stage;
import java.util.Map;
import java.util.stream.Collectors;

/** HAProxy on each Node that is no control plane, between the stable name and the API servers that are ready. */
final class Balancer {
    static final Daemon DAEMON = new Daemon(StableName.BALANCER, "balancer.cfg");

    private static final String WHAT = "the API balancer";

    private Balancer() {}

    static void plan(StableName name, Host host, Findings findings) {
        if (!name.needsBalancer(host)) {
            if (DAEMON.isOn(host)) {
                findings.change(removal(host));
            }
        } else if (StableName.hasApiServer(host)) {
            findings.defer(host.target(), WHAT, "its API server is gone", Disruption.NONE);
        } else {
            if (host.facts().unit(DAEMON.unit()).process().isEmpty()
                    && !DAEMON.isOn(host)
                    && host.facts().system().listeningPorts().contains(Layout.API_PORT)) {
                findings.failCheck(
                        host.target(),
                        "port " + Layout.API_PORT + " is taken, and " + WHAT + " needs it; see ss -ltnp there");
            }
            findings.change(DAEMON.run(host, WHAT, config(name.situation(), host))
                    .provides(StableName.balanced(host), Stage.system(host)));
        }
    }

    /** A new control plane's API server waits for the port, and nothing else waits. */
    private static Change.Builder removal(Host host) {
        Change.Builder change = DAEMON.remove(
                        host, WHAT, host.isControlPlane() ? "the API server needs its port" : "it is no longer needed")
                .follows(StableName.mapped(host));
        return host.isControlPlane() ? change.provides(Stage.system(host)) : change;
    }

    /** HAProxy takes what follows the last colon for the port, so an IPv6 address needs no brackets. */
    private static String config(Situation situation, Host host) {
        String servers = ControlPlaneAddresses.of(situation, DAEMON.presentText(host)).entrySet().stream()
                .map(server -> "  server %s %s:%d%s"
                        .formatted(
                                server.getKey(),
                                server.getValue(),
                                Layout.API_PORT,
                                ControlPlaneAddresses.note(server)))
                .collect(Collectors.joining("\n"));
        return DAEMON.render(Map.of("SERVERS", servers));
    }
}
