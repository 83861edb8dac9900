package dev.trueup.artifacts;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ArtifactsSpec;
import java.nio.file.Path;

/** Finds, verifies and caches artifacts on the operator's machine. Safe for concurrent use. */
public interface ArtifactStore {
    /** Throws {@link ArtifactException} unless the artifact and its checksum can be had. Downloads no artifact. */
    void check(Artifact artifact);

    /** A verified local copy, downloaded at most once. Throws {@link ArtifactException}. */
    Verified fetch(Artifact artifact);

    /** The newest release of a minor of Kubernetes, as its source names it. Throws {@link ArtifactException}. */
    KubernetesVersion newestPatch(ArtifactsSpec sources, int minor);

    /** A file and the digest that it was seen to have. */
    record Verified(Path file, String sha256) {}
}
