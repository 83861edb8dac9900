package dev.trueup.parts.controlplane;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Membership;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.Versions;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Optional;

/** Refuses the differences that rewriting a manifest would not close, or would close by breaking the cluster. */
final class FixedSettings {
    private FixedSettings() {}

    static void refuseChanges(Situation situation, Findings findings) {
        refusePatchedVersion(situation, findings);
        refuseVersion(situation, findings);
        // Even before etcd has data: the pods of an interrupted install go to work as soon as it starts.
        for (Host host : situation.controlPlanes()) {
            refuseRanges(situation.on(host), findings);
        }
    }

    /** What the cluster was last told, which outranks a manifest that somebody may have edited. */
    private static Optional<String> stored(Situation situation, String pointer) {
        return situation
                .api()
                .flatMap(api -> api.data(Membership.KUBEADM_CONFIG, "ClusterConfiguration"))
                .flatMap(text -> Yaml.read(text).at(pointer).stringValueOpt());
    }

    private static void refuseVersion(Situation situation, Findings findings) {
        KubernetesVersion wanted = situation.spec().kubernetes();
        for (KubernetesVersion running : Versions.ofControlPlane(situation)) {
            if (running.minor() > wanted.minor()) {
                findings.refuse(
                        Target.CLUSTER,
                        "the control plane runs Kubernetes %s, and cannot go back to %s; set kubernetes: %1$s, or restore a backup"
                                .formatted(running, wanted));
            } else if (running.minor() < wanted.minor() - 1) {
                findings.refuse(
                        Target.CLUSTER,
                        "a part of the control plane runs Kubernetes %s, more than a minor behind %s; replace that host"
                                .formatted(running, wanted));
            }
        }
    }

    private static void refusePatchedVersion(Situation situation, Findings findings) {
        for (StaticPod pod : List.of(StaticPod.API_SERVER, StaticPod.CONTROLLER_MANAGER, StaticPod.SCHEDULER)) {
            situation
                    .rendered(pod.name())
                    .flatMap(text -> KubernetesVersion.parse(Images.tag(Images.of(Yaml.read(text)))))
                    .filter(version -> !version.equals(situation.spec().kubernetes()))
                    .ifPresent(version -> findings.refuse(
                            Target.CLUSTER,
                            "a patch gives " + pod.name() + " the version " + version
                                    + "; only kubernetes may say that"));
        }
    }

    private static void refuseRanges(Situation situation, Findings findings) {
        HostFacts host = situation.controlPlane().facts();
        NetworkSpec network = situation.spec().network();
        Optional<String> services = stored(situation, "/networking/serviceSubnet")
                .or(() -> StaticPod.API_SERVER.flag(host, "service-cluster-ip-range"));
        Optional<String> pods = stored(situation, "/networking/podSubnet")
                .or(() -> StaticPod.CONTROLLER_MANAGER.flag(host, "cluster-cidr"));
        Optional<String> domain = stored(situation, "/networking/dnsDomain")
                .or(() -> StaticPod.API_SERVER
                        .flag(host, "service-account-issuer")
                        .filter(issuer -> issuer.startsWith("https://kubernetes.default.svc."))
                        .map(issuer -> issuer.substring("https://kubernetes.default.svc.".length())));
        refuseChange("network.services", services, NetworkSpec.joined(network.serviceRanges()), findings);
        refuseChange("network.pods", pods, NetworkSpec.joined(network.podRanges()), findings);
        refuseChange("network.domain", domain, network.domain(), findings);
    }

    private static void refuseChange(String field, Optional<String> running, String wanted, Findings findings) {
        running.filter(value -> !value.equals(wanted))
                .ifPresent(value -> findings.refuse(
                        Target.CLUSTER,
                        "%s is %s in the running cluster and cannot change to %s; put it back, or build a new cluster"
                                .formatted(field, value, wanted)));
    }
}
