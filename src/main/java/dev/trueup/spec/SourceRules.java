package dev.trueup.spec;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules for which binaries and images are used, and where they come from. */
final class SourceRules {
    private static final String VERSION = "\\d+\\.\\d+\\.\\d+(-[0-9A-Za-z.]+)?";
    private static final Pattern CHECKSUM_KEY =
            Pattern.compile("(kubeadm|kubelet|kubectl|containerd|runc|cni-plugins)-" + VERSION + "-(amd64|arm64)");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^{}]*}");
    private static final Pattern URL = Pattern.compile("https?://[^/].*");
    private static final Pattern CREDENTIALS = Pattern.compile("[^/]*//[^/]*[@].*|[^/]*//[^/:]*:(?!\\d+/).*@.*");
    private static final List<String> PLACEHOLDERS = List.of("{version}", "{arch}");
    private static final List<String> KUBERNETES_PLACEHOLDERS = List.of("{version}", "{arch}", "{name}");

    private SourceRules() {}

    static void check(ClusterSpec spec, List<Finding> findings) {
        checkContainerd(spec.containerd(), findings);
        checkArtifacts(spec.artifacts(), findings);
        spec.etcd()
                .imageTag()
                .filter(tag -> !tag.matches("\\w[\\w.-]{0,127}"))
                .ifPresent(tag -> findings.add(
                        Finding.error("etcd.imageTag", Wording.quote(tag) + " is not an image tag such as 3.5.21-0")));
    }

    /** In any version of the configuration. */
    private static boolean leavesSystemdCgroups(Map<?, ?> tree) {
        if (tree.get("runc") instanceof Map<?, ?> runc
                && runc.get("options") instanceof Map<?, ?> options
                && Boolean.FALSE.equals(options.get("SystemdCgroup"))) {
            return true;
        }
        return tree.values().stream()
                .anyMatch(value -> value instanceof Map<?, ?> inner && leavesSystemdCgroups(inner));
    }

    private static void checkContainerd(ContainerdSpec containerd, List<Finding> findings) {
        if (leavesSystemdCgroups(containerd.config())) {
            findings.add(Finding.error(
                    "containerd.config",
                    "runc's SystemdCgroup must be true, since the kubelet uses systemd's cgroups"));
        }
        checkVersion(containerd, containerd.version(), "containerd.version", findings);
        checkVersion(containerd, containerd.runcVersion(), "containerd.runcVersion", findings);
        checkVersion(containerd, containerd.cniPluginsVersion(), "containerd.cniPluginsVersion", findings);
        RegistryRules.check(containerd.registries(), findings);
    }

    private static void checkVersion(
            ContainerdSpec containerd, Optional<String> version, String field, List<Finding> findings) {
        if (version.isPresent() && !version.get().matches(VERSION)) {
            findings.add(Finding.error(field, Wording.quote(version.get()) + " is not a full version such as 2.1.4"));
        } else if (version.isPresent() && containerd.install() == ContainerdSpec.Install.SYSTEM) {
            findings.add(Finding.warning(field, "has no effect, because containerd.install is system"));
        }
    }

    private static void checkArtifacts(ArtifactsSpec artifacts, List<Finding> findings) {
        checkTemplate(artifacts.kubernetes(), "artifacts.kubernetes", KUBERNETES_PLACEHOLDERS, findings);
        checkTemplate(artifacts.containerd(), "artifacts.containerd", PLACEHOLDERS, findings);
        checkTemplate(artifacts.runc(), "artifacts.runc", PLACEHOLDERS, findings);
        checkTemplate(artifacts.cniPlugins(), "artifacts.cniPlugins", PLACEHOLDERS, findings);
        artifacts.checksums().forEach((key, digest) -> {
            String field = "artifacts.checksums." + key;
            if (!CHECKSUM_KEY.matcher(key).matches()) {
                findings.add(Finding.error(
                        field,
                        "a key is NAME-VERSION-ARCH, such as kubelet-1.33.4-amd64; the names are kubeadm, kubelet,"
                                + " kubectl, containerd, runc and cni-plugins"));
            } else if (!digest.matches("[0-9a-f]{64}")) {
                findings.add(Finding.error(field, "a SHA-256 digest is 64 hexadecimal digits"));
            }
        });
        List<String> repository = List.of(artifacts.imageRepository().split("/", -1));
        if (!Names.isRegistry(repository.getFirst())
                || !repository.stream().skip(1).allMatch(part -> part.matches("[a-z0-9][a-z0-9._-]*"))) {
            findings.add(Finding.error(
                    "artifacts.imageRepository",
                    "must be host[:port][/path] in lower case, with no scheme and no slash at the end"));
        }
    }

    private static void checkTemplate(String template, String field, List<String> allowed, List<Finding> findings) {
        templateFault(template, allowed).ifPresent(fault -> findings.add(Finding.error(field, fault)));
    }

    /** Never repeats the template, which may hold a password. */
    private static Optional<String> templateFault(String template, List<String> allowed) {
        boolean local = template.startsWith("/");
        if (!local && !URL.matcher(template).matches()) {
            return Optional.of("must be an http or https URL, or a local path");
        }
        if (!local && (CREDENTIALS.matcher(template).matches() || template.contains("?") || template.contains("#"))) {
            return Optional.of("a URL must hold no credentials, query or fragment: it is shown in plans and logs");
        }
        Matcher placeholders = PLACEHOLDER.matcher(template);
        while (placeholders.find()) {
            if (!allowed.contains(placeholders.group())) {
                return Optional.of("unknown placeholder " + Wording.quote(placeholders.group())
                        + Wording.didYouMean(placeholders.group(), allowed)
                                .orElse("; use " + String.join(", ", allowed)));
            }
        }
        String filled = placeholders.replaceAll("x");
        if (filled.contains("{") || filled.contains("}") || template.contains("${")) {
            return Optional.of("a placeholder is written with one pair of braces and nothing else: {version}");
        }
        if (allowed.contains("{name}") && !template.contains("{name}")) {
            return Optional.of("needs {name}, which stands for kubeadm, kubelet and kubectl");
        }
        return local || namesFile(filled) ? Optional.empty() : Optional.of("is not a valid URL of a file");
    }

    private static boolean namesFile(String url) {
        try {
            var uri = new URI(url);
            return uri.getHost() != null
                    && uri.getPort() <= SshRules.MAX_PORT
                    && !uri.getPath().isEmpty()
                    && !url.endsWith("/");
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
