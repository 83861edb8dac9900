package dev.trueup.spec;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.release.Release;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The cluster that a file asks for, with every default filled in.
 *
 * @param kubelet what all kubelets share; see {@link #kubeletOf}
 * @param nodes what all Nodes share; see {@link #nodeOf}
 */
public record ClusterSpec(
        String name,
        KubernetesVersion kubernetes,
        List<HostSpec> hosts,
        Map<String, HostSettings> groups,
        OsSpec os,
        ProxySpec proxy,
        NetworkSpec network,
        ApiServerSpec apiServer,
        ComponentSpec controllerManager,
        ComponentSpec scheduler,
        EtcdSpec etcd,
        KubeProxySpec kubeProxy,
        DnsSpec dns,
        KubeletSpec kubelet,
        NodeSpec nodes,
        ContainerdSpec containerd,
        ArtifactsSpec artifacts,
        KubeadmSpec kubeadm,
        RolloutSpec rollout) {
    public ClusterSpec {
        hosts = List.copyOf(hosts);
        groups = Trees.sorted(groups);
    }

    public Release release() {
        return Release.of(kubernetes);
    }

    public List<HostSpec> controlPlanes() {
        return hosts.stream().filter(HostSpec::isControlPlane).toList();
    }

    /** The shared settings, under those of the host's groups in their order, under its own. */
    public KubeletSpec kubeletOf(HostSpec host) {
        return layers(host).map(HostSettings::kubelet).reduce(kubelet, KubeletSpec::under);
    }

    /** Layered like {@link #kubeletOf}. */
    public NodeSpec nodeOf(HostSpec host) {
        return layers(host).map(HostSettings::node).reduce(nodes, NodeSpec::under);
    }

    /** The passwords that are written to hosts. */
    public List<Secret> secrets() {
        return Stream.concat(
                        proxy.passwords(),
                        containerd.registries().values().stream().flatMap(registry -> registry.password().stream()))
                .toList();
    }

    private Stream<HostSettings> layers(HostSpec host) {
        return Stream.concat(host.groups().stream().map(groups::get).filter(Objects::nonNull), Stream.of(host.own()));
    }
}
