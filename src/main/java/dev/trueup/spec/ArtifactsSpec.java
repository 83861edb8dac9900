package dev.trueup.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where binaries and images come from. Each source is a URL or an absolute local path, with the placeholders {version}
 * (no leading v), {arch} and, for Kubernetes, {name}.
 *
 * @param checksums SHA-256 digests that the file pins, by a key such as "kubelet-1.33.4-amd64"
 */
public record ArtifactsSpec(
        String kubernetes,
        String containerd,
        String runc,
        String cniPlugins,
        Fetch fetch,
        Map<String, String> checksums,
        String imageRepository) {
    public static final String OFFICIAL_IMAGE_REPOSITORY = "registry.k8s.io";
    public static final String OFFICIAL_KUBERNETES = "https://dl.k8s.io/release/v{version}/bin/linux/{arch}/{name}";
    public static final String OFFICIAL_CONTAINERD =
            "https://github.com/containerd/containerd/releases/download/v{version}/containerd-{version}-linux-{arch}.tar.gz";
    public static final String OFFICIAL_RUNC =
            "https://github.com/opencontainers/runc/releases/download/v{version}/runc.{arch}";
    public static final String OFFICIAL_CNI_PLUGINS =
            "https://github.com/containernetworking/plugins/releases/download/v{version}/cni-plugins-linux-{arch}-v{version}.tgz";

    public ArtifactsSpec {
        checksums = Collections.unmodifiableMap(new LinkedHashMap<>(checksums));
    }

    /** Who downloads a URL. Local paths are always pushed. */
    public enum Fetch {
        PUSH,
        HOSTS
    }
}
