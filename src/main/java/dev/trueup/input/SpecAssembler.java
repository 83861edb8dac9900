package dev.trueup.input;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.EtcdSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.KubeProxySpec;
import dev.trueup.spec.KubeadmSpec;
import dev.trueup.spec.KubeletSpec;
import dev.trueup.spec.Names;
import dev.trueup.spec.NetworkSpec;
import dev.trueup.spec.OsSpec;
import dev.trueup.spec.Role;
import dev.trueup.spec.Secret;
import dev.trueup.spec.SshLogin;
import dev.trueup.spec.SshSpec;
import java.nio.file.Path;
import java.util.LinkedHashMap;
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
        Values proxy = file.group("kubeProxy");
        return new ClusterSpec(
                requiredText(file, "name"),
                file.find("kubernetes", KubernetesVersion.class).orElse(new KubernetesVersion(0, 0, 0)),
                file.list("hosts", Values.class).stream()
                        .map(host -> host(host, file.group("ssh")))
                        .toList(),
                new OsSpec(file.group("os").get("selinux", OsSpec.Selinux.class)),
                network(file.group("network")),
                new KubeProxySpec(proxy.get("mode", KubeProxySpec.Mode.class), proxy.map("config", Object.class)),
                new KubeletSpec(file.group("kubelet").map("config", Object.class)),
                new EtcdSpec(file.group("etcd").find("imageTag", String.class)),
                containerd(file.group("containerd")),
                artifacts(file.group("artifacts")),
                new KubeadmSpec(file.group("kubeadm").list("ignorePreflightErrors", String.class)));
    }

    private static String requiredText(Values values, String name) {
        return values.find(name, String.class).orElse("");
    }

    private static HostSpec host(Values host, Values sharedSsh) {
        String address = requiredText(host, "address");
        return new HostSpec(
                requiredText(host, "name"),
                address,
                host.find("nodeAddress", String.class)
                        .or(() -> Optional.of(address).filter(Names::isIpv4)),
                Set.copyOf(host.list("roles", Role.class)),
                ssh(host.group("ssh").over(sharedSsh)));
    }

    private static SshSpec ssh(Values ssh) {
        Optional<Path> knownHosts = ssh.find("knownHosts", Path.class);
        return new SshSpec(
                login(ssh, knownHosts),
                ssh.find("becomePassword", Secret.class),
                ssh.list("bastion", Values.class).stream()
                        .map(hop -> new SshSpec.Bastion(requiredText(hop, "address"), login(hop, knownHosts)))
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

    private static NetworkSpec network(Values network) {
        return new NetworkSpec(
                network.get("plugin", NetworkSpec.Plugin.class),
                network.get("pods", Cidr.class),
                network.get("services", Cidr.class),
                network.get("domain", String.class));
    }

    private static ContainerdSpec containerd(Values containerd) {
        Map<String, ContainerdSpec.Registry> registries = new LinkedHashMap<>();
        containerd
                .map("registries", Values.class)
                .forEach((host, registry) ->
                        registries.put(host, new ContainerdSpec.Registry(registry.get("insecure", Boolean.class))));
        return new ContainerdSpec(
                containerd.get("install", ContainerdSpec.Install.class),
                containerd.find("version", String.class),
                containerd.find("runcVersion", String.class),
                containerd.find("cniPluginsVersion", String.class),
                registries,
                containerd.map("config", Object.class));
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
