package dev.trueup.input;

import dev.trueup.spec.ApiServerSpec;
import dev.trueup.spec.ComponentSpec;
import dev.trueup.spec.Document;
import dev.trueup.spec.EtcdSpec;
import dev.trueup.spec.KubeadmSpec;
import dev.trueup.spec.Names;
import dev.trueup.spec.ResourcesSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts the values of {@link ControlPlaneSchema} into the records of the spec. */
final class ControlPlaneAssembler {
    private ControlPlaneAssembler() {}

    static ApiServerSpec apiServer(Values server) {
        Values log = server.group("audit").group("log");
        Values admission = server.group("admission");
        Values encryption = server.group("encryption");
        return new ApiServerSpec(
                component(server),
                server.list("sans", String.class).stream()
                        .map(name -> Names.canonical(name.toLowerCase(Locale.ROOT)))
                        .distinct()
                        .toList(),
                new ApiServerSpec.Audit(
                        server.group("audit").find("policy", Document.class),
                        log.get("path", String.class),
                        log.get("maxAge", Integer.class),
                        log.get("maxBackups", Integer.class),
                        log.get("maxSize", Integer.class)),
                oidc(server.group("oidc")),
                server.find("authentication", Document.class),
                new ApiServerSpec.Admission(
                        admission.list("enable", String.class),
                        admission.list("disable", String.class),
                        admission.find("config", Document.class)),
                new ApiServerSpec.Encryption(
                        encryption.get("provider", ApiServerSpec.Encryption.Provider.class),
                        encryption.get("keyName", String.class),
                        encryption.list("resources", String.class).stream()
                                .distinct()
                                .toList()));
    }

    static ComponentSpec component(Values component) {
        Map<String, List<String>> args = new HashMap<>();
        Values flags = new Values(component.map("args", Object.class));
        flags.byName().keySet().forEach(flag -> args.put(flag, flags.list(flag, String.class)));
        return new ComponentSpec(
                args,
                component.map("env", String.class),
                component.list("volumes", Values.class).stream()
                        .map(ControlPlaneAssembler::volume)
                        .toList(),
                resources(component.group("resources")),
                component.map("featureGates", Boolean.class));
    }

    static EtcdSpec etcd(Values etcd) {
        Optional<EtcdSpec.External> external = Optional.of(etcd.group("external"))
                .filter(given -> Stream.of("caFile", "certFile", "keyFile").anyMatch(given.byName()::containsKey)
                        || !given.list("endpoints", String.class).isEmpty())
                .map(given -> new EtcdSpec.External(
                        given.list("endpoints", String.class).stream()
                                .map(url -> url.toLowerCase(Locale.ROOT).replaceFirst("/$", ""))
                                .toList(),
                        given.text("caFile"),
                        given.text("certFile"),
                        given.text("keyFile")));
        return new EtcdSpec(etcd.find("imageTag", String.class), component(etcd), external);
    }

    static ResourcesSpec resources(Values resources) {
        return new ResourcesSpec(resources.map("requests", String.class), resources.map("limits", String.class));
    }

    static KubeadmSpec kubeadm(Values kubeadm) {
        return new KubeadmSpec(
                kubeadm.list("ignorePreflightErrors", String.class),
                kubeadm.list("patches", Values.class).stream()
                        .map(patch -> new KubeadmSpec.Patch(
                                patch.text("target"),
                                patch.text("type"),
                                patch.find("patch", Document.class).orElse(new Document("{}"))))
                        .toList());
    }

    private static ComponentSpec.Volume volume(Values volume) {
        return new ComponentSpec.Volume(
                volume.text("name"),
                volume.text("hostPath"),
                volume.find("mountPath", String.class).orElse(volume.text("hostPath")),
                volume.find("readOnly", Boolean.class).orElse(false),
                volume.text("pathType"));
    }

    /** Each field but the CA is the flag --oidc- and its name in hyphens. */
    private static ApiServerSpec.Oidc oidc(Values oidc) {
        Map<String, String> flags = new HashMap<>();
        oidc.byName().keySet().stream()
                .filter(field -> !field.equals("ca"))
                .forEach(field -> flags.put(
                        "oidc-" + field.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT), oidc.text(field)));
        return new ApiServerSpec.Oidc(flags, oidc.find("ca", String.class));
    }
}
