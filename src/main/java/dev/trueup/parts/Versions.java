package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ProcessFact;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.release.KubernetesVersion;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The versions of Kubernetes that a cluster runs. */
public final class Versions {
    private static final List<StaticPod> PODS =
            List.of(StaticPod.API_SERVER, StaticPod.CONTROLLER_MANAGER, StaticPod.SCHEDULER);

    private Versions() {}

    /** Those in the control planes' manifests, or without any what kubeadm was last told; none for a new cluster. */
    public static NavigableSet<KubernetesVersion> ofControlPlane(Situation situation) {
        NavigableSet<KubernetesVersion> versions = inManifests(situation);
        if (versions.isEmpty()) {
            situation
                    .api()
                    .flatMap(api -> api.data(Membership.KUBEADM_CONFIG, "ClusterConfiguration"))
                    .flatMap(text -> Yaml.read(text).path("kubernetesVersion").stringValueOpt())
                    .flatMap(KubernetesVersion::parse)
                    .ifPresent(versions::add);
        }
        return versions;
    }

    /** Whether some part of the control plane has yet to reach the spec's version. */
    public static boolean isControlPlaneBehind(Situation situation) {
        return inManifests(situation).stream()
                .anyMatch(version -> !version.equals(situation.spec().kubernetes()));
    }

    /** Completes "known after" for what must not be newer than any API server. */
    public static String controlPlaneAwaited(Situation situation) {
        return "the control plane runs " + situation.spec().kubernetes();
    }

    /** What a member's kubelet runs, or would if it were started; empty on a host that is yet to join. */
    public static Optional<KubernetesVersion> ofKubelet(Situation situation, Host host) {
        if (!Membership.hasSeenApi(host) && (host.isControlPlane() || !Etcd.holdsData(host.facts()))) {
            return Optional.empty();
        }
        Optional<KubernetesVersion> installed = Programs.version(host, "kubelet");
        Optional<KubernetesVersion> reported =
                Nodes.of(situation, host).map(NodeFact::kubeletVersion).flatMap(KubernetesVersion::parse);
        boolean replaced = host.facts()
                .unit("kubelet")
                .process()
                .filter(ProcessFact::runsReplacedProgram)
                .isPresent();
        return replaced ? reported.or(() -> installed) : installed.or(() -> reported);
    }

    /** Whether a member's kubelet is due to change its version now, which takes a drain. */
    public static boolean isKubeletDue(Situation situation, Host host) {
        return !situation.spec().holds(host.spec())
                && ofKubelet(situation, host)
                        .filter(version -> !version.equals(situation.spec().kubernetes()))
                        .isPresent();
    }

    private static NavigableSet<KubernetesVersion> inManifests(Situation situation) {
        return situation.controlPlanes().stream()
                .flatMap(host -> PODS.stream().map(pod -> Images.tag(Images.of(pod.manifest(host.facts())))))
                .flatMap(tag -> KubernetesVersion.parse(tag).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
