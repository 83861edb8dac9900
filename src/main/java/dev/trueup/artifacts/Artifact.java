package dev.trueup.artifacts;

import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ClusterSpec;
import java.util.Optional;

/**
 * One downloadable file.
 *
 * @param location an http(s) URL or an absolute local path
 * @param pinnedSha256 the digest from the cluster file, which wins over a published one
 */
public record Artifact(String name, String version, String arch, String location, Optional<String> pinnedSha256) {
    /** A Kubernetes binary: kubeadm, kubelet or kubectl. */
    public static Artifact kubernetes(ClusterSpec spec, String name, String arch) {
        return of(
                spec.artifacts(),
                spec.artifacts().kubernetes(),
                name,
                spec.kubernetes().toString(),
                arch);
    }

    /** An archive with containerd's programs under bin/. */
    public static Artifact containerd(ArtifactsSpec sources, String version, String arch) {
        return of(sources, sources.containerd(), "containerd", version, arch);
    }

    public static Artifact runc(ArtifactsSpec sources, String version, String arch) {
        return of(sources, sources.runc(), "runc", version, arch);
    }

    /** An archive with the plugins at its top. */
    public static Artifact cniPlugins(ArtifactsSpec sources, String version, String arch) {
        return of(sources, sources.cniPlugins(), "cni-plugins", version, arch);
    }

    private static Artifact of(ArtifactsSpec sources, String template, String name, String version, String arch) {
        String location =
                template.replace("{name}", name).replace("{version}", version).replace("{arch}", arch);
        return new Artifact(
                name,
                version,
                arch,
                location,
                Optional.ofNullable(sources.checksums().get(checksumKey(name, version, arch))));
    }

    public boolean isLocal() {
        return location.startsWith("/");
    }

    /** The last part of the location, which is how a checksum file names it. */
    public String fileName() {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /** Where the official layout publishes the digest: bare, or as lines of sha256sum, which for runc are signed. */
    public String checksumLocation() {
        return switch (name) {
            case "containerd" -> location + ".sha256sum";
            case "runc" -> location.substring(0, location.lastIndexOf('/') + 1) + "runc.sha256sum";
            default -> location + ".sha256";
        };
    }

    /** The key that pins this artifact in artifacts.checksums. */
    public String checksumKey() {
        return checksumKey(name, version, arch);
    }

    private static String checksumKey(String name, String version, String arch) {
        return name + "-" + version + "-" + arch;
    }
}
