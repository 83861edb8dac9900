package dev.trueup.spec;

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

    /** Who downloads a URL. Local paths are always pushed. */
    public enum Fetch {
        PUSH,
        HOSTS
    }
}
