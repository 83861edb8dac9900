package dev.trueup.input;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSettings;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.NetworkSpec;
import dev.trueup.spec.Role;
import dev.trueup.spec.Secret;
import dev.trueup.spec.SshLogin;
import dev.trueup.spec.SshSpec;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Puts a file's values into the records of the spec. A required value that is missing has been reported already; it
 * gets a stand-in, so that the rules can still find the file's other problems.
 */
final class SpecAssembler {
    private SpecAssembler() {}

    static ClusterSpec assemble(Values file) {
        NetworkSpec network = NodeSchema.network(file.group("network"));
        Map<String, HostSettings> groups = new HashMap<>();
        file.map("groups", Values.class).forEach((name, group) -> groups.put(name, NodeSchema.hostSettings(group)));

        return new ClusterSpec(
                file.text("name"),
                file.find("kubernetes", KubernetesVersion.class).orElse(new KubernetesVersion(0, 0, 0)),
                ssh(file.group("ssh")),
                file.list("hosts", Values.class).stream()
                        .map(host -> host(host, file.group("ssh"), network))
                        .toList(),
                groups,
                RuntimeSchema.os(file.group("os")),
                RuntimeSchema.proxy(file.group("proxy")),
                network,
                ControlPlaneAssembler.apiServer(file.group("apiServer")),
                ControlPlaneAssembler.component(file.group("controllerManager")),
                ControlPlaneAssembler.component(file.group("scheduler")),
                ControlPlaneAssembler.etcd(file.group("etcd")),
                AddonSchema.kubeProxy(file.group("kubeProxy")),
                AddonSchema.dns(file.group("dns")),
                NodeSchema.kubelet(file.group("kubelet")),
                NodeSchema.marks(file.group("nodes")),
                RuntimeSchema.containerd(file.group("containerd")),
                artifacts(file.group("artifacts")),
                ControlPlaneAssembler.kubeadm(file.group("kubeadm")),
                RolloutSchema.rollout(file.group("rollout")),
                EndpointSchema.endpoint(file.group("endpoint")),
                CertificatesSchema.certificates(file.group("certificates")),
                BackupSchema.backup(file.group("backup")),
                PruneSchema.prune(file.group("prune")),
                RolloutSchema.upgrade(file.group("upgrade")),
                RolloutSchema.hooks(file.group("hooks")),
                Map.of());
    }

    private static HostSpec host(Values host, Values sharedSsh, NetworkSpec network) {
        return new HostSpec(
                host.text("name"),
                host.text("address"),
                NodeSchema.nodeAddresses(host, network),
                Set.copyOf(host.list("roles", Role.class)),
                ssh(host.group("ssh").over(sharedSsh)),
                host.list("groups", String.class).stream()
                        .map(group -> group.toLowerCase(Locale.ROOT))
                        .toList(),
                NodeSchema.hostSettings(host));
    }

    private static SshSpec ssh(Values ssh) {
        Optional<Path> knownHosts = ssh.find("knownHosts", Path.class);
        return new SshSpec(
                login(ssh, knownHosts),
                ssh.find("becomePassword", Secret.class),
                ssh.list("bastion", Values.class).stream()
                        .map(hop -> new SshSpec.Bastion(hop.text("address"), login(hop, knownHosts)))
                        .toList(),
                ssh.find("config", Path.class));
    }

    private static SshLogin login(Values login, Optional<Path> inheritedKnownHosts) {
        return new SshLogin(
                login.find("user", String.class),
                login.find("port", Integer.class),
                login.find("key", Path.class),
                login.find("certificate", Path.class),
                login.find("agent", String.class),
                login.find("password", Secret.class),
                login.find("knownHosts", Path.class).or(() -> inheritedKnownHosts));
    }

    private static ArtifactsSpec artifacts(Values artifacts) {
        return new ArtifactsSpec(
                artifacts.get("kubernetes", String.class),
                artifacts.get("containerd", String.class),
                artifacts.get("runc", String.class),
                artifacts.get("cniPlugins", String.class),
                artifacts.get("fetch", ArtifactsSpec.Fetch.class),
                artifacts.map("checksums", String.class),
                artifacts.get("imageRepository", String.class));
    }
}
