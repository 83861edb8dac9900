package dev.trueup.workflow.observe;

import dev.trueup.engine.Host;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Membership;
import dev.trueup.parts.StaticPod;
import java.util.Comparator;
import java.util.List;

/** Ranks control planes by how well they can speak for the cluster. The file's order plays no part. */
final class Leads {
    private Leads() {}

    static List<Host> inOrder(List<Host> hosts) {
        return hosts.stream()
                .filter(Host::isControlPlane)
                .sorted(Comparator.comparing((Host host) -> !StaticPod.API_SERVER.isHealthy(host.facts()))
                        .thenComparing(host -> !host.facts().has(Layout.key("ca")))
                        .thenComparing(host -> !host.facts().has(Layout.ETCD_MEMBER))
                        .thenComparing(host -> !Membership.hasSeenApi(host))
                        .thenComparing(Host::name))
                .toList();
    }
}
