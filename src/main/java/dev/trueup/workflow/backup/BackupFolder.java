package dev.trueup.workflow.backup;

import dev.trueup.spec.ClusterSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Where a cluster's archives are kept, and what they are called.
 *
 * @param prefix the cluster's name and a digest of its CA's key, since two clusters may bear one name
 */
record BackupFolder(Path path, String prefix) {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    static BackupFolder of(ClusterSpec spec, Path stateFolder, X509Certificate authority) {
        String digest = DigestUtils.sha256Hex(authority.getPublicKey().getEncoded());
        return new BackupFolder(
                spec.backup().directory().orElse(stateFolder.resolve("backups").resolve(spec.name())),
                spec.name() + "-" + digest.substring(0, 8) + "-");
    }

    Path file(Instant created, boolean automatic, boolean encrypted) {
        return path.resolve(
                prefix + STAMP.format(created) + (automatic ? "-auto" : "") + ".tar.gz" + (encrypted ? ".age" : ""));
    }

    /** Deletes automatic archives until so many are left, of which the given one is always one. */
    void prune(int keep, Path newest) throws IOException {
        Pattern automatic = Pattern.compile(Pattern.quote(prefix) + "\\d{8}T\\d{6}Z-auto\\.tar\\.gz(\\.age)?");
        try (Stream<Path> files = Files.list(path)) {
            List<Path> old = files.filter(file ->
                            automatic.matcher(file.getFileName().toString()).matches())
                    .filter(file -> Files.isRegularFile(file) && !file.equals(newest))
                    .sorted(Comparator.reverseOrder())
                    .skip(keep - 1L)
                    .toList();
            for (Path file : old) {
                Files.deleteIfExists(file);
            }
        }
    }
}
