package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.StaticPod;
import java.util.List;

/** Control-plane components that do not run, or fail their health checks. */
final class StaticPodCheck implements Check {
    @Override
    public void examine(Examination seen, Casebook casebook) {
        for (Host host : seen.members()) {
            StaticPod.ALL.stream()
                    .filter(pod -> seen.hasPod(host.spec(), pod))
                    .forEach(pod -> examine(seen, host, pod, casebook));
        }
    }

    private static void examine(Examination seen, Host host, StaticPod pod, Casebook casebook) {
        String name = pod.name();
        boolean runs = host.facts().staticPod(name).isPresent();
        if (runs && pod.isHealthy(host.facts())) {
            return;
        }
        Casebook.Entry entry = casebook.add(
                        "control-plane",
                        host.target(),
                        name + (runs ? " runs, but fails its health check." : " is not running."),
                        seen.fixFor(name, host.target()))
                .breaks(Piece.component(name, host.name()));
        if (!host.facts().has(Layout.manifest(name))) {
            entry.evidence(Layout.manifest(name) + " is missing");
            return;
        }
        entry.quoting(host.name(), Logs.ofContainer(name))
                .explainedBy(Piece.machine(host.name()), Piece.component(name, host.name()));
        if (!runs) {
            entry.explainedBy(Piece.component("containerd", host.name()), Piece.component("kubelet", host.name()));
        }
        if (!pod.equals(StaticPod.ETCD)) {
            // Each of these talks to its own host's API server, and that to its own host's etcd if there is one.
            entry.explainedBy(
                            seen.spec().isStacked()
                                    ? List.of(Piece.component(StaticPod.ETCD.name(), host.name()))
                                    : seen.everywhere(StaticPod.ETCD))
                    .explainedBy(Piece.component(StaticPod.API_SERVER.name(), host.name()));
        }
    }
}
