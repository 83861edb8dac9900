package dev.trueup.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SHA-256 digests, and the files in which they are published. */
final class Checksums {
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

    /** A bare digest, or a line of sha256sum. Other lines, such as those of a PGP signature, do not match. */
    private static final Pattern ENTRY = Pattern.compile("\\uFEFF?(\\p{XDigit}{64})(?:\\s+\\*?(?:.*/)?(.*))?");

    private Checksums() {}

    static boolean isDigest(String text) {
        return DIGEST.matcher(text).matches();
    }

    static String sha256(Path file) throws IOException {
        MessageDigest digest = newDigest();
        try (var sink = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            Files.copy(file, sink);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    static String sha256(String text) {
        return HexFormat.of().formatHex(newDigest().digest(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** The artifact's entry in its checksum file. An only entry counts under any name, since mirrors rename files. */
    static String digestOf(Artifact artifact, InputStream checksumFile) throws IOException {
        Map<String, String> byName = new HashMap<>();
        new String(checksumFile.readNBytes(MAX_FILE_BYTES), StandardCharsets.UTF_8)
                .lines()
                .map(line -> ENTRY.matcher(line.strip()))
                .filter(Matcher::matches)
                .forEach(entry -> byName.putIfAbsent(
                        Objects.requireNonNullElse(entry.group(2), ""),
                        entry.group(1).toLowerCase(Locale.ROOT)));
        String digest = byName.size() == 1 ? byName.values().iterator().next() : byName.get(artifact.fileName());
        if (digest == null) {
            throw new IOException("%s holds no SHA-256 digest for %s; correct it, or set artifacts.checksums.%s"
                    .formatted(artifact.checksumLocation(), artifact.fileName(), artifact.checksumKey()));
        }
        return digest;
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
