package dev.trueup.workflow.backup;

import dev.trueup.spec.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.Deflater;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Writes an archive in one pass, so that neither memory nor an unencrypted file has to hold the snapshot. */
final class ArchiveWriter {
    private static final int PRIVATE_FILE = 0100600;

    private final TarArchiveOutputStream tar;
    private final Instant created;
    private final StringBuilder digests = new StringBuilder();
    private @Nullable SnapshotCheck snapshot;

    /** Begins with the manifest and the files, whose contents are given in base64, by path. */
    ArchiveWriter(OutputStream out, List<String> recipients, Manifest manifest, Map<String, Secret> files)
            throws IOException {
        var quick = new GzipParameters();
        quick.setCompressionLevel(Deflater.BEST_SPEED);
        quick.setBufferSize(64 * 1024);
        tar = new TarArchiveOutputStream(
                new GzipCompressorOutputStream(Age.encrypting(out, recipients), quick), StandardCharsets.UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        created = manifest.created();
        add(Entries.MANIFEST, manifest.toJson());
        for (Map.Entry<String, Secret> file : new TreeMap<>(files).entrySet()) {
            add(
                    Entries.FILES + file.getKey(),
                    Base64.getDecoder().decode(file.getValue().reveal()));
        }
    }

    /** Takes one line of what etcd's gateway answers to /v3/maintenance/snapshot. */
    void addSnapshotLine(String line) throws IOException {
        JsonNode result;
        byte[] blob;
        try {
            result = JsonMapper.shared().readTree(line).path("result");
            blob = Base64.getDecoder().decode(result.required("blob").asString());
        } catch (JacksonException | IllegalArgumentException _) {
            // The line may hold the cluster's data, so only an error is quoted.
            throw new IOException(
                    line.matches("\\{\"(error|code)\".{0,400}")
                            ? "etcd says " + line
                            : "etcd's snapshot was cut short");
        }
        if (snapshot == null) {
            long size = blob.length + result.path("remaining_bytes").asLong(0) + SnapshotCheck.TRAILER;
            begin(Entries.SNAPSHOT, size);
            snapshot = new SnapshotCheck(tar, size);
        }
        snapshot.write(blob);
    }

    /** Completes the archive and closes its stream, unless the snapshot is unsound. */
    void finish() throws IOException {
        if (snapshot == null) {
            throw new IOException("etcd sent no snapshot");
        }
        digests.append(Entries.digestLine(Entries.SNAPSHOT, snapshot.finish()));
        tar.closeArchiveEntry();
        add(Entries.DIGESTS, digests.toString().getBytes(StandardCharsets.UTF_8));
        tar.close();
    }

    private void add(String name, byte[] content) throws IOException {
        if (content.length > Entries.LARGEST) {
            throw new IOException(name + " is larger than 1 MiB");
        }
        begin(name, content.length);
        tar.write(content);
        tar.closeArchiveEntry();
        digests.append(Entries.digestLine(name, DigestUtils.sha256(content)));
    }

    private void begin(String name, long size) throws IOException {
        var entry = new TarArchiveEntry(Entries.FOLDER + name);
        entry.setSize(size);
        entry.setMode(PRIVATE_FILE);
        entry.setModTime(FileTime.from(created));
        tar.putArchiveEntry(entry);
    }
}
