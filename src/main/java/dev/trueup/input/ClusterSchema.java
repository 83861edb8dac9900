package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Field.required;
import static dev.trueup.input.Type.Simple.AGENT;
import static dev.trueup.input.Type.Simple.BOOLEAN;
import static dev.trueup.input.Type.Simple.CIDR;
import static dev.trueup.input.Type.Simple.INTEGER;
import static dev.trueup.input.Type.Simple.KUBERNETES_VERSION;
import static dev.trueup.input.Type.Simple.LOCATION;
import static dev.trueup.input.Type.Simple.PATH;
import static dev.trueup.input.Type.Simple.SECRET;
import static dev.trueup.input.Type.Simple.SHA256;
import static dev.trueup.input.Type.Simple.TEXT;
import static dev.trueup.input.Type.Simple.TOML;
import static dev.trueup.input.Type.Simple.VERSION;

import dev.trueup.input.Type.Choice;
import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.ListOf;
import dev.trueup.input.Type.MapOf;
import dev.trueup.input.Type.Tree;
import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ComponentConfig;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.KubeProxySpec;
import dev.trueup.spec.NetworkSpec;
import dev.trueup.spec.OsSpec;
import dev.trueup.spec.Role;

/** Every field of the cluster file. The reader and the reference in docs/cluster-file.md both follow from it. */
public final class ClusterSchema {
    private static final Group LOGIN = Group.of(
            optional("user", TEXT, "The login name."),
            optional("port", INTEGER, "The SSH port."),
            optional("key", PATH, "A private key."),
            optional("certificate", PATH, "An SSH certificate for the key."),
            optional("agent", AGENT, "The socket of an SSH agent."),
            optional("password", SECRET, "The login password."),
            optional("knownHosts", PATH, "Where host keys are checked and recorded."));

    private static final Group HOP = Group.of(required("address", TEXT, "The bastion's IP address or name."))
            .with(LOGIN);

    private static final Group SSH = LOGIN.with(Group.of(
            optional("becomePassword", SECRET, "The password for sudo."),
            optional("config", PATH, "An ssh_config to read instead of the user's."),
            optional("bastion", new ListOf(HOP, 8), "Up to 8 hops before a host, outermost first.")));

    private static final Group HOST = Group.of(
            required("name", TEXT, "The Node's name: a lower-case DNS name of at most 63 characters."),
            required("address", TEXT, "Where SSH connects: an IP address, a name or an alias from ssh_config."),
            optional("nodeAddress", TEXT, "The IPv4 address inside the cluster; by default the IP of `address`."),
            required("roles", new ListOf(Choice.of(Role.class)), "Exactly one host must be a control plane."),
            optional("ssh", SSH, "Overrides `ssh` field by field; `bastion: []` turns the bastion off."));

    private static final Group OS = Group.of(defaulted(
            "selinux", Choice.of(OsSpec.Selinux.class), "permissive", "What to do where SELinux is enforcing."));

    private static final Group NETWORK = Group.of(
            defaulted(
                    "plugin",
                    Choice.of(NetworkSpec.Plugin.class),
                    "bridge",
                    "`bridge` needs hosts on one segment; with `none` you install a pod network."),
            defaulted("pods", CIDR, "10.244.0.0/16", "Pod addresses. Each host takes a /24."),
            defaulted("services", CIDR, "10.96.0.0/12", "Service addresses: a /12 to a /28."),
            defaulted("domain", TEXT, "cluster.local", "The cluster's DNS domain."));

    private static final Group KUBE_PROXY = Group.of(
            defaulted("mode", Choice.of(KubeProxySpec.Mode.class), "iptables", "How Services are routed."),
            optional("config", new Tree(ComponentConfig.KUBE_PROXY), "kube-proxy's own settings."));

    private static final Group KUBELET =
            Group.of(optional("config", new Tree(ComponentConfig.KUBELET), "Every kubelet's own settings."));

    private static final Group ETCD =
            Group.of(optional("imageTag", TEXT, "The etcd image's tag, instead of kubeadm's choice."));

    private static final Group REGISTRY =
            Group.of(defaulted("insecure", BOOLEAN, "false", "Accept plain HTTP, or HTTPS with any certificate."));

    private static final Group CONTAINERD = Group.of(
            defaulted(
                    "install",
                    Choice.of(ContainerdSpec.Install.class),
                    "upstream",
                    "`system` keeps the host's containerd, runc and CNI plugins."),
            optional("version", VERSION, keptOr("containerd", ContainerdSpec.DEFAULT_VERSION)),
            optional("runcVersion", VERSION, keptOr("runc", ContainerdSpec.DEFAULT_RUNC_VERSION)),
            optional(
                    "cniPluginsVersion",
                    VERSION,
                    keptOr("the CNI plugins", ContainerdSpec.DEFAULT_CNI_PLUGINS_VERSION)),
            optional("registries", new MapOf("HOST[:PORT]", REGISTRY), "Settings for each registry."),
            optional("config", TOML, "Merged into containerd's configuration."));

    private static final Group ARTIFACTS = Group.of(
            defaulted("kubernetes", LOCATION, ArtifactsSpec.OFFICIAL_KUBERNETES, "kubeadm, kubelet and kubectl."),
            defaulted("containerd", LOCATION, ArtifactsSpec.OFFICIAL_CONTAINERD, "containerd's release archive."),
            defaulted("runc", LOCATION, ArtifactsSpec.OFFICIAL_RUNC, "The runc binary."),
            defaulted("cniPlugins", LOCATION, ArtifactsSpec.OFFICIAL_CNI_PLUGINS, "The CNI plugins' archive."),
            defaulted(
                    "fetch",
                    Choice.of(ArtifactsSpec.Fetch.class),
                    "push",
                    "Who downloads a URL: trueup, which then pushes the file, or each host."),
            optional("checksums", new MapOf("NAME-VERSION-ARCH", SHA256), "Digests that win over the published ones."),
            defaulted(
                    "imageRepository",
                    TEXT,
                    ArtifactsSpec.OFFICIAL_IMAGE_REPOSITORY,
                    "Where Kubernetes' own images are pulled from."));

    private static final Group KUBEADM =
            Group.of(optional("ignorePreflightErrors", new ListOf(TEXT), "kubeadm's checks to waive, or `all`."));

    public static final Group ROOT = Group.of(
            optional("apiVersion", Choice.of("trueup/v1"), "The version of this format."),
            optional("kind", Choice.of("Cluster"), "What the file describes."),
            required("name", TEXT, "The cluster's name: a DNS label."),
            required("kubernetes", KUBERNETES_VERSION, "The Kubernetes release, with its patch number."),
            optional(
                    "ssh",
                    SSH,
                    "How to reach the hosts, as root or a user with sudo. What is unset is left to ssh_config."),
            required("hosts", new ListOf(HOST), "The machines."),
            optional("os", OS, "The hosts' operating system."),
            optional("network", NETWORK, "The pod network and the address ranges."),
            optional("kubeProxy", KUBE_PROXY, "The service proxy."),
            optional("kubelet", KUBELET, "The kubelets."),
            optional("etcd", ETCD, "The cluster's etcd."),
            optional("containerd", CONTAINERD, "The container runtime."),
            optional("artifacts", ARTIFACTS, "Where binaries and images come from."),
            optional("kubeadm", KUBEADM, "Settings passed to kubeadm."));

    private ClusterSchema() {}

    private static String keptOr(String program, String version) {
        return "The release of %s. Unset, a host keeps what it has and a new one gets %s.".formatted(program, version);
    }
}
