package dev.trueup.workflow.backup;

import dev.trueup.engine.Failure;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.spec.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A backup that has been read to its end and found sound.
 *
 * @param files their contents in base64, by their paths on a control plane
 */
public record Archive(
        Path path,
        List<Secret> identities,
        Manifest manifest,
        Map<String, Secret> files,
        long snapshotSize,
        String snapshotSha256) {

    /**
     * Reads a file to its end, and fails unless it is a sound backup.
     *
     * @param identityFile age's keys, for an encrypted archive
     */
    public static Archive verify(Path path, Optional<Path> identityFile) {
        List<Secret> identities = identityFile.map(Age::identities).orElse(List.of());
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new Failure(path + " is not a file that can be read");
        }
        try (var reader = new ArchiveReader(path, identities)) {
            return reader.verify();
        } catch (Failure e) {
            throw new Failure(path + " cannot be used: " + e.getMessage());
        } catch (IOException | IllegalArgumentException e) {
            throw new Failure(path + " is damaged, or is no backup made by trueup: "
                    + Objects.requireNonNullElse(e.getMessage(), "it ends too early"));
        }
    }

    /** Reads the file again, so whoever receives this must compare it with {@link #snapshotSha256}. */
    public InputStream openSnapshot() {
        try {
            return new ArchiveReader(path, identities).snapshot();
        } catch (IOException e) {
            throw new Failure(path + " can no longer be read: " + e.getMessage());
        }
    }

    public Optional<X509Certificate> authority() {
        return Optional.ofNullable(files.get(Layout.CA))
                .map(content -> new String(Base64.getDecoder().decode(content.reveal()), StandardCharsets.US_ASCII))
                .flatMap(Certificates::parse);
    }
}
