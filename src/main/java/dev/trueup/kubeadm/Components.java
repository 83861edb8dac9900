package dev.trueup.kubeadm;

import dev.trueup.spec.ApiServerSpec;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ComponentSpec;
import dev.trueup.spec.EtcdSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The sections of a ClusterConfiguration that shape the static pods. */
final class Components {
    private static final Map<String, String> FLAGS_OF_FILES = Map.of(
            ApiServerFiles.AUDIT_POLICY, "audit-policy-file",
            ApiServerFiles.AUTHENTICATION, "authentication-config",
            ApiServerFiles.ADMISSION, "admission-control-config-file",
            ApiServerFiles.OIDC_CA, "oidc-ca-file");

    private Components() {}

    static ObjectNode apiServer(ClusterSpec spec, Circumstances circumstances) {
        ApiServerSpec server = spec.apiServer();
        Map<String, String> flags = new HashMap<>(server.oidc().flags());
        if (spec.controlPlanes().size() > 1) {
            // It fails /readyz for this long before it stops listening, so that balancers turn away first.
            flags.put("shutdown-delay-duration", "5s");
        }
        List<ComponentSpec.Volume> volumes = new ArrayList<>();
        Set<String> files = ApiServerFiles.wanted(server).keySet();
        files.forEach(path -> flags.put(Objects.requireNonNull(FLAGS_OF_FILES.get(path)), path));
        if (circumstances.encrypts()) {
            flags.put("encryption-provider-config", ApiServerFiles.ENCRYPTION);
        }
        if (circumstances.encrypts() || !files.isEmpty()) {
            volumes.add(folder("trueup-files", ApiServerFiles.FOLDER, true));
        }
        addAudit(server.audit(), flags, volumes);
        addAdmission(server.admission(), flags);
        ObjectNode section = section(server.component(), flags, circumstances.proxy(), volumes);
        Stream.concat(server.sans().stream(), Endpoint.otherNames(spec).stream())
                .distinct()
                .forEach(name -> section.withArrayProperty("certSANs").add(name));
        return section;
    }

    static ObjectNode controllerManager(ComponentSpec component, Circumstances circumstances) {
        Map<String, String> flags = circumstances.node().readOnlyUsr()
                ? Map.of("flex-volume-plugin-dir", Layout.WRITABLE_PLUGIN_DIR)
                : Map.of();
        return section(component, flags, circumstances.proxy(), List.of());
    }

    static ObjectNode scheduler(ComponentSpec component, Circumstances circumstances) {
        return section(component, Map.of(), circumstances.proxy(), List.of());
    }

    /** etcd talks only to its peers, so it gets no proxy. kubeadm has no field for its volumes; see {@link Patches}. */
    static ObjectNode localEtcd(EtcdSpec etcd, Map<String, String> flags) {
        ObjectNode section =
                section(etcd.component(), flags, Map.of(), List.of()).put("dataDir", Layout.ETCD_DATA);
        section.remove("extraVolumes");
        etcd.imageTag().ifPresent(tag -> section.put("imageTag", tag));
        return section;
    }

    /** To kubeadm, members that are not beside the API servers are external too. */
    static ObjectNode etcd(ClusterSpec spec, Circumstances circumstances) {
        ObjectNode section = Yaml.object();
        if (spec.isStacked()) {
            return section.set("local", localEtcd(spec.etcd(), Map.of()));
        }
        EtcdSpec.External external = spec.etcd()
                .external()
                .orElse(new EtcdSpec.External(
                        circumstances.etcdServers(),
                        Layout.certificate("etcd/ca"),
                        Layout.certificate("apiserver-etcd-client"),
                        Layout.key("apiserver-etcd-client")));
        ObjectNode connection = section.putObject("external")
                .put("caFile", external.caFile())
                .put("certFile", external.certFile())
                .put("keyFile", external.keyFile());
        external.endpoints().forEach(connection.putArray("endpoints")::add);
        return section;
    }

    private static void addAudit(
            ApiServerSpec.Audit audit, Map<String, String> flags, List<ComponentSpec.Volume> volumes) {
        if (audit.policy().isEmpty()) {
            return;
        }
        flags.put("audit-log-path", audit.logPath());
        flags.put("audit-log-maxage", Integer.toString(audit.maxAge()));
        flags.put("audit-log-maxbackup", Integer.toString(audit.maxBackups()));
        flags.put("audit-log-maxsize", Integer.toString(audit.maxSize()));
        if (!audit.logPath().equals("-")) {
            volumes.add(folder("trueup-audit-log", audit.logPath().replaceFirst("/[^/]*$", ""), false));
        }
    }

    /** The flag replaces kubeadm's, so NodeRestriction is named again unless it is turned off on purpose. */
    private static void addAdmission(ApiServerSpec.Admission admission, Map<String, String> flags) {
        Set<String> enabled = new LinkedHashSet<>(List.of("NodeRestriction"));
        if (enabled.addAll(admission.enable()) || !admission.disable().isEmpty()) {
            admission.disable().forEach(enabled::remove);
            flags.put("enable-admission-plugins", String.join(",", enabled));
        }
        if (!admission.disable().isEmpty()) {
            flags.put("disable-admission-plugins", String.join(",", admission.disable()));
        }
    }

    private static ComponentSpec.Volume folder(String name, String path, boolean readOnly) {
        return new ComponentSpec.Volume(name, path, path, readOnly, "DirectoryOrCreate");
    }

    private static ObjectNode section(
            ComponentSpec component,
            Map<String, String> ownFlags,
            Map<String, String> proxy,
            List<ComponentSpec.Volume> ownVolumes) {
        Map<String, List<String>> flags = new TreeMap<>();
        ownFlags.forEach((name, value) -> flags.put(name, List.of(value)));
        flags.putAll(component.args());
        if (!component.featureGates().isEmpty()) {
            flags.put(
                    "feature-gates",
                    List.of(component.featureGates().entrySet().stream()
                            .map(gate -> gate.getKey() + "=" + gate.getValue())
                            .collect(Collectors.joining(","))));
        }
        Map<String, String> variables = new TreeMap<>(proxy);
        variables.putAll(component.env());
        ObjectNode section = Yaml.object();
        flags.forEach((name, values) -> values.forEach(value -> addPair(section, "extraArgs", name, value)));
        variables.forEach((name, value) -> addPair(section, "extraEnvs", name, value));
        Stream.concat(ownVolumes.stream(), component.volumes().stream())
                .forEach(volume -> section.withArrayProperty("extraVolumes")
                        .addObject()
                        .put("name", volume.name())
                        .put("hostPath", volume.hostPath())
                        .put("mountPath", volume.mountPath())
                        .put("readOnly", volume.readOnly())
                        .put("pathType", volume.pathType()));
        return section;
    }

    private static void addPair(ObjectNode section, String list, String name, String value) {
        section.withArrayProperty(list).addObject().put("name", name).put("value", PodText.escape(value));
    }
}
