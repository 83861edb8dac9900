package dev.trueup.spec;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.release.Release;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The cluster that a file asks for, with every default filled in.
 *
 * @param ssh what all hosts share, which also reaches one that has left the file
 * @param kubelet what all kubelets share; see {@link #kubeletOf}
 * @param nodes what all Nodes share; see {@link #nodeOf}
 * @param held by host, the version at which its kubelet stays for now, as does its runtime; no file says this
 */
public record ClusterSpec(
        String name,
        KubernetesVersion kubernetes,
        SshSpec ssh,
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
        RolloutSpec rollout,
        EndpointSpec endpoint,
        CertificatesSpec certificates,
        BackupSpec backup,
        PruneSpec prune,
        UpgradeSpec upgrade,
        HooksSpec hooks,
        Map<String, KubernetesVersion> held) {
    public ClusterSpec {
        hosts = List.copyOf(hosts);
        groups = Trees.sorted(groups);
        held = Map.copyOf(held);
    }

    /** The same cluster on its way through an upgrade. */
    public ClusterSpec at(KubernetesVersion version, Map<String, KubernetesVersion> heldHosts) {
        return new ClusterSpec(
                name,
                version,
                ssh,
                hosts,
                groups,
                os,
                proxy,
                network,
                apiServer,
                controllerManager,
                scheduler,
                etcd,
                kubeProxy,
                dns,
                kubelet,
                nodes,
                containerd,
                artifacts,
                kubeadm,
                rollout,
                endpoint,
                certificates,
                backup,
                prune,
                upgrade,
                hooks,
                heldHosts);
    }

    public boolean holds(HostSpec host) {
        return held.containsKey(host.name());
    }

    /** This spec at the version of a host's kubelet. */
    public ClusterSpec forKubelet(HostSpec host) {
        return holds(host) ? at(held.getOrDefault(host.name(), kubernetes), held) : this;
    }

    /** This spec at the version of a host's kubeadm, which on a worker goes with the kubelet. */
    public ClusterSpec forKubeadm(HostSpec host) {
        return keepsCluster(host) ? this : forKubelet(host);
    }

    public Release release() {
        return Release.of(kubernetes);
    }

    public List<HostSpec> controlPlanes() {
        return hosts.stream().filter(HostSpec::isControlPlane).toList();
    }

    /** The hosts with the role etcd, or else the control planes; none for an external etcd. */
    public List<HostSpec> etcdMembers() {
        return hosts.stream().filter(this::isEtcdMember).toList();
    }

    public boolean isEtcdMember(HostSpec host) {
        return host.roles().contains(Role.ETCD)
                || (host.isControlPlane()
                        && etcd.external().isEmpty()
                        && hosts.stream().noneMatch(other -> other.roles().contains(Role.ETCD)));
    }

    /** Whether each API server has a member beside it, and there is no other. */
    public boolean isStacked() {
        return etcdMembers().equals(controlPlanes());
    }

    /** Whether a host holds the cluster's keys or data. */
    public boolean keepsCluster(HostSpec host) {
        return host.isControlPlane() || isEtcdMember(host);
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
        return Stream.of(
                        proxy.passwords(),
                        containerd.registries().values().stream().flatMap(registry -> registry.password().stream()),
                        certificates.secrets())
                .flatMap(Function.identity())
                .toList();
    }

    private Stream<HostSettings> layers(HostSpec host) {
        return Stream.concat(host.groups().stream().map(groups::get).filter(Objects::nonNull), Stream.of(host.own()));
    }
}
