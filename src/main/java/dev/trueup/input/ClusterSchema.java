package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Field.required;
import static dev.trueup.input.Type.Simple.AGENT;
import static dev.trueup.input.Type.Simple.INTEGER;
import static dev.trueup.input.Type.Simple.KUBERNETES_VERSION;
import static dev.trueup.input.Type.Simple.LOCATION;
import static dev.trueup.input.Type.Simple.PATH;
import static dev.trueup.input.Type.Simple.SECRET;
import static dev.trueup.input.Type.Simple.SHA256;
import static dev.trueup.input.Type.Simple.TEXT;
import static dev.trueup.input.Type.Simple.WORDS;

import dev.trueup.input.Type.Choice;
import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.ListOf;
import dev.trueup.input.Type.MapOf;
import dev.trueup.spec.ArtifactsSpec;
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
                    optional(
                            "nodeAddress",
                            WORDS,
                            "The address inside the cluster, or one per family; by default the IP of `address`."),
                    required(
                            "roles",
                            new ListOf(Choice.of(Role.class)),
                            "Unless some host has `etcd`, each control plane runs a member."),
                    optional("ssh", SSH, "Overrides `ssh` field by field; `bastion: []` turns the bastion off."),
                    optional(
                            "groups",
                            WORDS,
                            "The `groups` whose settings it takes; later ones win, and its own over all."))
            .with(NodeSchema.HOST_SETTINGS);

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
            optional(
                    "groups",
                    new MapOf("NAME", NodeSchema.HOST_SETTINGS),
                    "Settings for the hosts that name the group."),
            optional("os", RuntimeSchema.OS, "The hosts' operating system."),
            optional("proxy", RuntimeSchema.PROXY, "The hosts' HTTP proxy."),
            optional("network", NodeSchema.NETWORK, "The pod network and the address ranges."),
            optional("endpoint", EndpointSchema.ENDPOINT, "Where nodes find the API."),
            optional("controllerManager", ControlPlaneSchema.COMPONENT, "The controller manager."),
            optional("scheduler", ControlPlaneSchema.COMPONENT, "The scheduler."),
            optional("apiServer", ControlPlaneSchema.API_SERVER, "The API server."),
            optional("etcd", ControlPlaneSchema.ETCD, "The cluster's etcd."),
            optional("kubeProxy", AddonSchema.KUBE_PROXY, "The service proxy."),
            optional("dns", AddonSchema.DNS, "The cluster's DNS."),
            optional("kubelet", NodeSchema.KUBELET, "The settings of all kubelets."),
            optional("nodes", NodeSchema.MARKS, "The marks of all Nodes."),
            optional("containerd", RuntimeSchema.CONTAINERD, "The container runtime."),
            optional("artifacts", ARTIFACTS, "Where binaries and images come from."),
            optional("kubeadm", ControlPlaneSchema.KUBEADM, "Settings passed to kubeadm."),
            optional("certificates", CertificatesSchema.CERTIFICATES, "The cluster's certificates."),
            optional("backup", BackupSchema.BACKUP, "Backups."),
            optional("prune", PruneSchema.PRUNE, "The removal of Nodes that the file does not list."),
            optional("rollout", RolloutSchema.ROLLOUT, "How restarts spread."),
            optional("upgrade", RolloutSchema.UPGRADE, "The way to a newer `kubernetes`."),
            optional("hooks", RolloutSchema.HOOKS, "Your own commands around the drains of upgrades and `maintain`."));

    private ClusterSchema() {}
}
