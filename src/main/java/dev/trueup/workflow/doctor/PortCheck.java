package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.Names;
import java.util.List;

/** The ports of the API servers, the kubelets and etcd, as the members that need them find them. */
final class PortCheck implements Check {
    @Override
    public void examine(Examination seen, Casebook casebook) {
        List<Host> members = seen.members();
        for (Host client : members) {
            for (Host server : members) {
                Vitals.portsNeeded(seen.spec(), client, server).forEach(port -> {
                    String answer = seen.vitals(client)
                            .connection(server.address(), port)
                            .orElse("");
                    if (answer.equals("blocked") || answer.equals("refused")) {
                        add(casebook, client, server, port)
                                .evidence("%s listens, but a connection from %s (%s) to %s:%d %s"
                                        .formatted(
                                                server.name(),
                                                client.name(),
                                                client.address(),
                                                Names.inUrl(server.address()),
                                                port,
                                                answer.equals("refused") ? "is refused" : "does not get through"));
                    } else if (answer.equals("unknown")) {
                        casebook.unchecked("connections from " + client.name() + ": it has no bash");
                    }
                });
            }
        }
    }

    private static Casebook.Entry add(Casebook casebook, Host client, Host server, int port) {
        String fix = "Open TCP port " + port + " in the firewalls of both hosts and in any between them.";
        if (port == Layout.ETCD_CLIENT_PORT || port == Layout.ETCD_PEER_PORT) {
            String summary =
                    "Port " + port + " of " + server.name() + " is blocked, so the host cannot reach that etcd.";
            return casebook.add("port", client.target(), summary, fix).breaks(Piece.component("etcd", client.name()));
        }
        if (port == Layout.API_PORT) {
            String summary =
                    "Port " + port + " of " + server.name() + " is blocked, so the host cannot reach the API server.";
            return casebook.add("port", client.target(), summary, fix).breaks(Piece.uplink(client.name()));
        }
        String summary = "Port " + port + " is blocked for " + client.name()
                + ", so kubectl logs and exec fail for the host's pods.";
        return casebook.add("port", server.target(), summary, fix);
    }
}
