package dev.trueup.spec;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.release.Release;
import java.util.List;

/** The cluster that a file asks for, with every default filled in. */
public record ClusterSpec(
        String name,
        KubernetesVersion kubernetes,
        List<HostSpec> hosts,
        OsSpec os,
        NetworkSpec network,
        KubeProxySpec kubeProxy,
        KubeletSpec kubelet,
        EtcdSpec etcd,
        ContainerdSpec containerd,
        ArtifactsSpec artifacts,
        KubeadmSpec kubeadm) {

    public ClusterSpec {
        hosts = List.copyOf(hosts);
    }

    public Release release() {
        return Release.of(kubernetes);
    }

    public List<HostSpec> controlPlanes() {
        return hosts.stream().filter(HostSpec::isControlPlane).toList();
    }
}
