package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Field.required;
import static dev.trueup.input.Type.Simple.BOOLEAN;
import static dev.trueup.input.Type.Simple.CERTIFICATES;
import static dev.trueup.input.Type.Simple.DOCUMENT;
import static dev.trueup.input.Type.Simple.INTEGER;
import static dev.trueup.input.Type.Simple.STRING;
import static dev.trueup.input.Type.Simple.TEXT;
import static dev.trueup.input.Type.Simple.WORDS;

import dev.trueup.input.Type.Choice;
import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.ListOf;
import dev.trueup.input.Type.MapOf;
import dev.trueup.spec.ApiServerSpec.Audit;
import dev.trueup.spec.ApiServerSpec.Encryption;

/** The fields of the control plane's static pods. */
final class ControlPlaneSchema {
    static final Group RESOURCES = Group.of(
            optional("requests", new MapOf("RESOURCE", TEXT), "Of `cpu`, `memory` and `ephemeral-storage`."),
            optional("limits", new MapOf("RESOURCE", TEXT), "The same."));

    private static final Group VOLUME = Group.of(
            required("name", TEXT, "A DNS label."),
            required("hostPath", TEXT, "A file or folder on the host."),
            optional("mountPath", TEXT, "Where the component sees it; by default at the same path."),
            defaulted("readOnly", BOOLEAN, "false", "Whether the component may only read it."),
            optional(
                    "pathType",
                    Choice.of("Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"),
                    "What must be at `hostPath`."));

    static final Group COMPONENT = Group.of(
            optional("args", MapOf.flags(new ListOf(STRING)), "Flags, over kubeadm's. A list repeats the flag."),
            optional("env", MapOf.exact("NAME", STRING), "Environment variables."),
            optional("volumes", new ListOf(VOLUME, 100), "Paths of the host to mount."),
            optional("resources", RESOURCES, "Requests and limits, over kubeadm's."),
            optional("featureGates", MapOf.exact("GATE", BOOLEAN), "Feature gates."));

    private static final Group AUDIT = Group.of(
            optional("policy", new Type.DocumentOf("audit.k8s.io/v1", "Policy"), "What is logged; turns auditing on."),
            optional(
                    "log",
                    Group.of(
                            defaulted(
                                    "path",
                                    TEXT,
                                    Audit.OFF.logPath(),
                                    "A file on the host, or `-` for the container's log."),
                            defaulted(
                                    "maxAge",
                                    INTEGER,
                                    Integer.toString(Audit.OFF.maxAge()),
                                    "Days for which old logs are kept."),
                            defaulted(
                                    "maxBackups",
                                    INTEGER,
                                    Integer.toString(Audit.OFF.maxBackups()),
                                    "How many old logs are kept."),
                            defaulted(
                                    "maxSize",
                                    INTEGER,
                                    Integer.toString(Audit.OFF.maxSize()),
                                    "Megabytes at which a log is rotated.")),
                    "Where it is logged."));

    private static final Group OIDC = Group.of(
            optional("issuerUrl", TEXT, "The provider's https URL."),
            optional("clientId", TEXT, "The audience of its tokens."),
            optional("usernameClaim", TEXT, "The claim that names the user; by default `sub`."),
            optional("usernamePrefix", TEXT, "Put before user names; `-` for nothing."),
            optional("groupsClaim", TEXT, "The claim that lists the user's groups."),
            optional("groupsPrefix", TEXT, "Put before group names."),
            optional("ca", CERTIFICATES, "Who signed the provider's certificate."));

    private static final Group ADMISSION = Group.of(
            optional("enable", WORDS, "Plugins beside the defaults and NodeRestriction."),
            optional("disable", WORDS, "Plugins to turn off."),
            optional(
                    "config",
                    new Type.DocumentOf("apiserver.config.k8s.io/v1", "AdmissionConfiguration"),
                    "The plugins' settings."));

    private static final Group ENCRYPTION = Group.of(
            defaulted(
                    "provider",
                    Choice.of(Encryption.Provider.class),
                    "none",
                    "The cipher. Going back to `none` needs `--allow decrypt`."),
            defaulted("keyName", TEXT, Encryption.FIRST_KEY, "Change it to rotate the key, which is made on the host."),
            defaulted("resources", new ListOf(Choice.of("secrets", "configmaps")), "secrets", "What is encrypted."));

    static final Group API_SERVER = COMPONENT.with(Group.of(
            optional("sans", WORDS, "More names and addresses for its certificate."),
            optional("audit", AUDIT, "The audit log."),
            optional("oidc", OIDC, "Logins through one OpenID Connect provider."),
            optional(
                    "authentication",
                    new Type.DocumentOf("apiserver.config.k8s.io/v1beta1", "AuthenticationConfiguration"),
                    "Structured authentication, instead of `oidc`."),
            optional("admission", ADMISSION, "Admission control."),
            optional("encryption", ENCRYPTION, "Encryption at rest.")));

    private static final Group EXTERNAL_ETCD = Group.of(
            optional("endpoints", WORDS, "Its `https://HOST:PORT` URLs."),
            optional("caFile", TEXT, "Its CA's certificate, on every control-plane host."),
            optional("certFile", TEXT, "The API server's client certificate, likewise."),
            optional("keyFile", TEXT, "That certificate's key, likewise."));

    static final Group ETCD = Group.of(
                    optional("imageTag", TEXT, "The etcd image's tag, instead of kubeadm's choice."),
                    optional("external", EXTERNAL_ETCD, "An etcd that trueup only connects to."))
            .with(COMPONENT);

    private static final Group PATCH = Group.of(
            required(
                    "target",
                    Choice.of(
                            "kube-apiserver",
                            "kube-controller-manager",
                            "kube-scheduler",
                            "etcd",
                            "corednsdeployment",
                            "kubeletconfiguration"),
                    "What is patched. The last is refused, in favour of `kubelet.config`."),
            defaulted("type", Choice.of("strategic", "merge", "json"), "strategic", "How."),
            required("patch", DOCUMENT, "The patch."));

    static final Group KUBEADM = Group.of(
            optional("ignorePreflightErrors", new ListOf(TEXT), "kubeadm's checks to waive, or `all`."),
            optional("patches", new ListOf(PATCH, 100), "Applied in order, after all other settings."));

    private ControlPlaneSchema() {}
}
