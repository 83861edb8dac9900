package dev.trueup.spec;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules for the control plane's static pods. */
final class ControlPlaneRules {
    private static final String TRUEUPS = "is set by trueup, which relies on its value; remove it";
    private static final String MOVES_DATA = "would change where etcd's data or members are; remove it";
    private static final Pattern DATA_SETTING = Pattern.compile(
            "(?i)(--|ETCD_)(data.dir|wal.dir|config.file|force.new.cluster|etcd.prefix)|\"etcd-data\"|\"/var/lib/etcd[/\"]");
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][\\w.-]*");

    private static final Pattern PLAIN_PATH = Pattern.compile("(/(?!\\.\\.?(?:/|$))[\\w.+@=,-]+)+/?");

    /** kubeadm replaces a volume of its own with the user's of the same name. */
    private static final Set<String> OWN_VOLUMES =
            Set.of("k8s-certs", "kubeconfig", "etcd-data", "etcd-certs", "trueup-files", "trueup-audit-log");

    private ControlPlaneRules() {}

    static void check(ClusterSpec spec, List<Finding> findings) {
        checkComponent(spec, spec.apiServer().component(), "apiServer", apiServerFlags(spec.apiServer()), findings);
        checkComponent(
                spec,
                spec.controllerManager(),
                "controllerManager",
                Map.of(
                        "cluster-cidr",
                        setFrom("network.pods"),
                        "service-cluster-ip-range",
                        setFrom("network.services")),
                findings);
        checkComponent(spec, spec.scheduler(), "scheduler", Map.of(), findings);
        Map<String, String> etcd = new HashMap<>();
        Stream.of(
                        "name",
                        "data-dir",
                        "wal-dir",
                        "config-file",
                        "force-new-cluster",
                        "initial-cluster",
                        "initial-cluster-state",
                        "initial-advertise-peer-urls",
                        "listen-peer-urls",
                        "listen-client-urls",
                        "advertise-client-urls")
                .forEach(flag -> etcd.put(flag, MOVES_DATA));
        checkComponent(spec, spec.etcd().component(), "etcd", etcd, findings);
        ApiServerRules.check(spec.apiServer(), findings);
        for (int i = 0; i < spec.kubeadm().patches().size(); i++) {
            checkPatch(spec.kubeadm().patches().get(i), "kubeadm.patches[" + i + "]", spec.dns(), findings);
        }
    }

    /** A path that needs no quoting and leads where it seems to. */
    static void checkPath(String path, String field, List<Finding> findings) {
        if (!PLAIN_PATH.matcher(path).matches()) {
            findings.add(
                    Finding.error(field, "must be an absolute path of letters, digits and . _ - + @ = , without .."));
        }
    }

    private static String setFrom(String field) {
        return "is set from " + field + "; use that field";
    }

    private static Map<String, String> apiServerFlags(ApiServerSpec server) {
        Map<String, String> reserved = new HashMap<>(Map.of(
                "secure-port",
                TRUEUPS,
                "etcd-servers",
                TRUEUPS,
                "etcd-prefix",
                "would hide every object that the cluster has; remove it",
                "advertise-address",
                setFrom("the host's nodeAddress"),
                "service-cluster-ip-range",
                setFrom("network.services")));
        BiConsumer<String, String> reserve = (flag, field) -> reserved.put(flag, setFrom("apiServer." + field));
        if (server.audit().policy().isPresent()) {
            Stream.of("policy-file", "log-path", "log-maxage", "log-maxbackup", "log-maxsize")
                    .forEach(flag -> reserve.accept("audit-" + flag, "audit"));
        }
        server.oidc().flags().keySet().forEach(flag -> reserve.accept(flag, "oidc"));
        server.oidc().ca().ifPresent(_ -> reserve.accept("oidc-ca-file", "oidc"));
        server.authentication().ifPresent(_ -> reserve.accept("authentication-config", "authentication"));
        server.admission().config().ifPresent(_ -> reserve.accept("admission-control-config-file", "admission"));
        if (!server.admission().enable().isEmpty()
                || !server.admission().disable().isEmpty()) {
            Stream.of("enable", "disable").forEach(verb -> reserve.accept(verb + "-admission-plugins", "admission"));
        }
        if (server.encryption().isOn()) {
            reserve.accept("encryption-provider-config", "encryption");
        }
        return reserved;
    }

    private static void checkComponent(
            ClusterSpec spec,
            ComponentSpec component,
            String path,
            Map<String, String> reserved,
            List<Finding> findings) {
        component.args().forEach((flag, values) -> {
            String field = path + ".args." + flag;
            if (!Names.isFlag(flag)) {
                findings.add(Finding.error(field, "a key is a flag's name, such as request-timeout"));
            } else if (reserved.containsKey(flag)) {
                findings.add(Finding.error(field, reserved.get(flag)));
            } else if (values.isEmpty()) {
                findings.add(Finding.error(field, "has no value; give one, or remove it to get the default"));
            } else if (flag.equals("feature-gates") && !component.featureGates().isEmpty()) {
                findings.add(Finding.error(field, setFrom(path + ".featureGates")));
            }
        });
        for (String name : component.env().keySet()) {
            if (!VARIABLE.matcher(name).matches()) {
                findings.add(Finding.error(path + ".env." + name, "a key is a variable's name, such as GOGC"));
            } else if (spec.proxy().isSet() && ProxySpec.isVariable(name)) {
                findings.add(Finding.error(path + ".env." + name, setFrom("proxy")));
            } else if (name.startsWith("ETCD_")) {
                Optional.ofNullable(reserved.get(name.substring("ETCD_".length())
                                .toLowerCase(Locale.ROOT)
                                .replace('_', '-')))
                        .ifPresent(why -> findings.add(Finding.error(path + ".env." + name, why)));
            }
        }
        component.featureGates().keySet().stream()
                .filter(gate -> !gate.matches("[A-Za-z][A-Za-z0-9]*"))
                .forEach(gate ->
                        findings.add(Finding.error(path + ".featureGates." + gate, "a key is a feature gate's name")));
        component.resources().check(path + ".resources", findings);
        checkVolumes(component.volumes(), path, findings);
    }

    private static void checkVolumes(List<ComponentSpec.Volume> volumes, String path, List<Finding> findings) {
        Set<String> names = new HashSet<>(OWN_VOLUMES);
        Set<String> mounts = new HashSet<>();
        for (int i = 0; i < volumes.size(); i++) {
            ComponentSpec.Volume volume = volumes.get(i);
            String field = path + ".volumes[" + i + "].";
            if (!Names.isDnsLabel(volume.name())) {
                findings.add(Finding.error(
                        field + "name", "must be at most 63 lower-case letters, digits and inner hyphens"));
            } else if (!names.add(volume.name())) {
                findings.add(Finding.error(field + "name", "the pod has a volume of this name already"));
            }
            checkPath(volume.hostPath(), field + "hostPath", findings);
            if (!volume.mountPath().equals(volume.hostPath())) {
                checkPath(volume.mountPath(), field + "mountPath", findings);
            }
            if (path.equals("etcd") && volume.mountPath().matches("/var/lib/etcd(/.*)?")) {
                findings.add(Finding.error(field + "mountPath", MOVES_DATA + ", and mount the disk at /var/lib/etcd"));
            } else if (!mounts.add(volume.mountPath())) {
                findings.add(Finding.error(field + "mountPath", "another volume is mounted there"));
            }
        }
    }

    private static void checkPatch(KubeadmSpec.Patch patch, String path, DnsSpec dns, List<Finding> findings) {
        if (patch.target().equals("kubeletconfiguration")) {
            findings.add(Finding.error(
                    path + ".target", "the kubelet is not patched; put these settings in kubelet.config"));
        } else if (patch.target().equals("corednsdeployment") && dns.disabled()) {
            findings.add(Finding.error(path + ".target", "there is nothing to patch, because dns.disabled is set"));
        } else if (patch.target().matches("etcd|kube-apiserver")
                && DATA_SETTING.matcher(patch.patch().json()).find()) {
            findings.add(Finding.error(path + ".patch", MOVES_DATA));
        }
        if (patch.type().equals("json") != patch.patch().json().startsWith("[")) {
            findings.add(Finding.error(
                    path + ".patch", "must be a list of operations for type: json, and a mapping for the others"));
        }
    }
}
