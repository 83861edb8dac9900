package dev.trueup.workflow.observe;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Membership;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ClusterSpec;

/** Tells a cluster that does not exist yet from one whose API is down. */
final class Birth {
    private Birth() {}

    /** Whether every host that could hold the cluster's data has been asked, and none does. */
    static boolean isAhead(Situation situation) {
        return situation.silentKeepers().isEmpty()
                && situation.hosts().stream().noneMatch(host -> hasData(situation.spec(), host));
    }

    private static boolean hasData(ClusterSpec spec, Host host) {
        HostFacts facts = host.facts();
        if (spec.etcd().external().isPresent()) {
            return facts.reading("external-etcd-used").isPresent()
                    || (host.isControlPlane() && Membership.hasSeenApi(host));
        }
        // On any other host, the folder may be that of an etcd which has nothing to do with Kubernetes.
        return facts.has(Layout.ETCD_MEMBER)
                && (spec.keepsCluster(host.spec()) || facts.has(Layout.manifest(StaticPod.ETCD.name())));
    }
}
