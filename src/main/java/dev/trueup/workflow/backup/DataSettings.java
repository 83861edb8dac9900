package dev.trueup.workflow.backup;

import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Images;
import dev.trueup.parts.StaticPod;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that etcd's data depend on, by their fields in the cluster file. */
public final class DataSettings {
    private static final String KUBERNETES = "kubernetes";
    private static final String SERVICES = "network.services";
    private static final String PODS = "network.pods";
    private static final String ETCD = "etcd.imageTag";
    private static final Pattern MINOR = Pattern.compile("v?(\\d+\\.\\d+)\\..*");

    private DataSettings() {}

    /** As they run, since the file may be ahead of the cluster. */
    static Map<String, String> running(HostFacts controlPlane, String etcdVersion) {
        Map<String, String> settings = new TreeMap<>();
        KubernetesVersion.parse(Images.tag(Images.of(StaticPod.API_SERVER.manifest(controlPlane))))
                .ifPresent(version -> settings.put(KUBERNETES, version.toString()));
        StaticPod.API_SERVER
                .flag(controlPlane, "service-cluster-ip-range")
                .ifPresent(ranges -> settings.put(SERVICES, ranges));
        StaticPod.CONTROLLER_MANAGER.flag(controlPlane, "cluster-cidr").ifPresent(ranges -> settings.put(PODS, ranges));
        minor(etcdVersion).ifPresent(minor -> settings.put(ETCD, minor));
        return settings;
    }

    /** Where the file says something else than a backup needs. */
    public static List<String> conflicts(ClusterSpec spec, Manifest manifest) {
        Map<String, String> wanted = new TreeMap<>(Map.of(
                KUBERNETES, spec.kubernetes().toString(),
                SERVICES, NetworkSpec.joined(spec.network().serviceRanges()),
                PODS, NetworkSpec.joined(spec.network().podRanges())));
        minor(Images.tag(Images.etcd(spec))).ifPresent(minor -> wanted.put(ETCD, minor));
        wanted.entrySet()
                .removeIf(entry ->
                        entry.getValue().equals(manifest.settings().getOrDefault(entry.getKey(), entry.getValue())));
        return wanted.entrySet().stream()
                .map(entry -> "the backup needs %s to be %s, and the file makes it %s"
                        .formatted(entry.getKey(), manifest.settings().get(entry.getKey()), entry.getValue()))
                .toList();
    }

    private static Optional<String> minor(String version) {
        Matcher matcher = MINOR.matcher(version);
        return matcher.matches() ? Optional.of(matcher.group(1) + ".x") : Optional.empty();
    }
}
