package dev.trueup.workflow.preflight;

import dev.trueup.engine.Host;
import dev.trueup.engine.Parallel;
import dev.trueup.engine.Problem;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Fleet;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Tries the connections without which a new host cannot work: to the API server, from it to the kubelet, and etcd's. */
final class PortChecks {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private PortChecks() {}

    static List<Problem> run(Fleet fleet, Host controlPlane, List<Host> newWorkers) {
        if (newWorkers.isEmpty()) {
            return List.of();
        }
        CompletableFuture<List<Problem>> inward =
                Parallel.start(() -> check(fleet, newWorkers, List.of(controlPlane), Layout.API_PORT));
        List<Problem> problems = new ArrayList<>(check(fleet, List.of(controlPlane), newWorkers, Layout.KUBELET_PORT));
        problems.addAll(Parallel.await(inward));
        return problems;
    }

    static List<Problem> betweenMembers(Fleet fleet, List<Host> members, List<Host> newcomers) {
        if (members.size() < 2
                || members.stream().noneMatch(host -> newcomers.contains(host) && !Etcd.holdsData(host.facts()))) {
            return List.of();
        }
        return Parallel.flatMap(
                List.of(Layout.ETCD_CLIENT_PORT, Layout.ETCD_PEER_PORT), port -> check(fleet, members, members, port));
    }

    private static List<Problem> check(Fleet fleet, List<Host> clients, List<Host> servers, int port) {
        List<Shell.Session> standIns = new CopyOnWriteArrayList<>();
        try {
            // Without a listener a refusal proves nothing: a firewall's and an idle port's look the same.
            Set<String> listening = Set.copyOf(Parallel.flatMap(
                    servers, server -> listens(fleet, server, port, standIns) ? List.of(server.address()) : List.of()));
            return Parallel.flatMap(clients, client -> connect(fleet, client, servers, port, listening));
        } finally {
            standIns.forEach(Shell.Session::close);
        }
    }

    private static boolean listens(Fleet fleet, Host server, int port, List<Shell.Session> standIns) {
        if (server.facts().system().listeningPorts().contains(port)) {
            return true;
        }
        // A server that may start at any moment must find its port free.
        if (!Membership.isNewcomer(server) || server.facts().unit("kubelet").active()) {
            return false;
        }
        Shell.Session session = fleet.shell(server.name())
                .open(Scripts.watching(PortChecks.class, "listen")
                        .with("address", server.address())
                        .with("port", Integer.toString(port)));
        standIns.add(session);
        return session.readLine(DEADLINE).equals(Optional.of("listening"));
    }

    private static List<Problem> connect(
            Fleet fleet, Host client, List<Host> servers, int port, Set<String> listening) {
        Script script = Scripts.watching(PortChecks.class, "connect")
                .with("addresses", servers.stream().map(Host::address).toList())
                .with("port", Integer.toString(port));
        Set<String> answers = fleet.shell(client.name())
                .read(script, DEADLINE)
                .stdout()
                .lines()
                .collect(Collectors.toSet());
        return servers.stream()
                .filter(server -> answers.contains(server.address() + " blocked")
                        || (answers.contains(server.address() + " refused") && listening.contains(server.address())))
                .map(server -> new Problem(
                        Problem.Kind.CHECK,
                        (client.isControlPlane() ? server : client).target(),
                        "TCP port %d of %s (%s) is blocked for %s; open it in the firewall"
                                .formatted(port, server.name(), server.address(), client.name())))
                .toList();
    }
}
