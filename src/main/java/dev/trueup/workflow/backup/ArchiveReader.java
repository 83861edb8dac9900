package dev.trueup.workflow.backup;

import dev.trueup.spec.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** One pass through an archive. */
final class ArchiveReader implements AutoCloseable {
    private static final int MOST_ENTRIES = 64;

    private final Path path;
    private final List<Secret> identities;
    private final Rationed unpacked;
    private final TarArchiveInputStream tar;

    ArchiveReader(Path path, List<Secret> identities) throws IOException {
        this.path = path;
        this.identities = identities;
        InputStream packed = Age.open(path, identities);
        try {
            unpacked = new Rationed(new GZIPInputStream(packed, 64 * 1024));
        } catch (IOException e) {
            packed.close();
            throw e;
        }
        tar = new TarArchiveInputStream(unpacked, StandardCharsets.UTF_8.name());
    }

    /** Reads all of it, and checks every digest. */
    Archive verify() throws IOException {
        if (!next().filter(entry -> name(entry).equals(Entries.MANIFEST)).isPresent()) {
            throw new IOException("it does not start with " + Entries.FOLDER + Entries.MANIFEST);
        }
        byte[] first = small();
        Manifest manifest = Manifest.parse(first);
        var digests = new StringBuilder(Entries.digestLine(Entries.MANIFEST, DigestUtils.sha256(first)));
        Map<String, Secret> files = new TreeMap<>();
        TarArchiveEntry entry = required(Entries.SNAPSHOT);
        for (int count = 0; count < MOST_ENTRIES && name(entry).startsWith(Entries.FILES + "/"); count++) {
            byte[] content = small();
            digests.append(Entries.digestLine(name(entry), DigestUtils.sha256(content)));
            files.put(
                    name(entry).substring(Entries.FILES.length()),
                    new Secret(Base64.getEncoder().encodeToString(content)));
            entry = required(Entries.SNAPSHOT);
        }
        expect(entry, Entries.SNAPSHOT);
        long size = entry.getSize();
        var check = new SnapshotCheck(OutputStream.nullOutputStream(), size);
        tar.transferTo(check);
        byte[] digest = check.finish();
        digests.append(Entries.digestLine(Entries.SNAPSHOT, digest));
        expect(required(Entries.DIGESTS), Entries.DIGESTS);
        if (!new String(small(), StandardCharsets.UTF_8).contentEquals(digests)) {
            throw new IOException("its files do not match " + Entries.DIGESTS);
        }
        // The checks of gzip and age come at the very end.
        unpacked.transferTo(OutputStream.nullOutputStream());
        return new Archive(
                path, identities, manifest, files, size, HexFormat.of().formatHex(digest));
    }

    /** Closing the stream closes this reader. */
    InputStream snapshot() throws IOException {
        TarArchiveEntry entry;
        do {
            entry = required(Entries.SNAPSHOT);
        } while (!name(entry).equals(Entries.SNAPSHOT));
        return tar;
    }

    private Optional<TarArchiveEntry> next() throws IOException {
        // The library keeps a header in memory, whatever its size. What is left of the last entry counts too.
        unpacked.allow(2 * Entries.LARGEST);
        Optional<TarArchiveEntry> entry = Optional.ofNullable(tar.getNextEntry());
        unpacked.allow(Long.MAX_VALUE);
        return entry;
    }

    private TarArchiveEntry required(String awaited) throws IOException {
        return next().orElseThrow(() -> new IOException(awaited + " is missing"));
    }

    private static void expect(TarArchiveEntry entry, String name) throws IOException {
        if (!name(entry).equals(name)) {
            throw new IOException(name + " is not in its place");
        }
    }

    private static String name(TarArchiveEntry entry) {
        return entry.getName().startsWith(Entries.FOLDER) ? entry.getName().substring(Entries.FOLDER.length()) : "";
    }

    private byte[] small() throws IOException {
        if (tar.getCurrentEntry().getSize() > Entries.LARGEST) {
            throw new IOException("it holds a file larger than 1 MiB");
        }
        return tar.readAllBytes();
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }

    /** Fails a reader that takes more than it was last allowed. */
    private static final class Rationed extends ProxyInputStream {
        private long left = Long.MAX_VALUE;

        Rationed(InputStream in) {
            super(in);
        }

        void allow(long bytes) {
            left = bytes;
        }

        @Override
        protected void afterRead(int bytes) throws IOException {
            left -= Math.max(0, bytes);
            if (left < 0) {
                throw new IOException("it has a header larger than 1 MiB");
            }
        }
    }
}
