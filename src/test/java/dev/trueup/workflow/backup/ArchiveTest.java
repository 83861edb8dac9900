package dev.trueup.workflow.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.exceptionfactory.jagged.x25519.X25519KeyPairGenerator;
import dev.trueup.engine.Failure;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.Secret;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    private static final String RECIPIENT = "age17wppev3hw7nfk4qass7590yndvq79vtglhh6vd8cvcrrd4dpvfns7c8nt9";
    private static final Manifest MANIFEST =
            new Manifest("demo", Instant.parse("2026-01-02T03:04:05Z"), 42, Map.of("kubernetes", "1.33.4"));
    private static final Map<String, Secret> FILES = Map.of(Layout.key("sa"), new Secret(base64(bytes("not a key\n"))));
    private static final int CHUNK = 32 * 1024;

    @TempDir
    Path folder;

    /** The file was made by tar, sha256sum and age. */
    @Test
    void readsFormatOne() throws IOException {
        Archive archive = Archive.verify(resource("format-1.tar.gz.age"), key());

        assertThat(archive.manifest()).isEqualTo(MANIFEST);
        assertThat(Objects.requireNonNull(archive.files().get(Layout.key("sa"))).reveal())
                .isEqualTo(base64(bytes("not a key\n")));
        try (InputStream snapshot = archive.openSnapshot()) {
            assertThat(snapshot.readAllBytes())
                    .startsWith(bytes("not a database"))
                    .hasSize(46);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4096, CHUNK, 2 * CHUNK, 20 * CHUNK + 4096})
    void givesBackWhatWasWritten(int size) throws IOException {
        for (List<String> recipients : List.of(List.<String>of(), List.of(RECIPIENT))) {
            Archive archive = Archive.verify(write(gatewayLines(database(size)), recipients), key());

            assertThat(archive.manifest()).isEqualTo(MANIFEST);
            try (InputStream snapshot = archive.openSnapshot()) {
                byte[] read = snapshot.readAllBytes();
                assertThat(read).startsWith(database(size)).hasSize(size + 32);
                assertThat(archive.snapshotSha256()).isEqualTo(DigestUtils.sha256Hex(read));
            }
        }
    }

    /** age works in chunks of 64 KiB, and treats the last one differently. */
    @ParameterizedTest
    @ValueSource(ints = {1, 65535, 65536, 65537, 131072})
    void encryptsAnyLength(int size) throws IOException {
        Path file = folder.resolve("sealed");
        try (OutputStream out = Age.encrypting(Files.newOutputStream(file), List.of(RECIPIENT))) {
            out.write(database(size));
        }
        try (InputStream in = Age.open(file, Age.identities(key().orElseThrow()))) {
            assertThat(in.readAllBytes()).isEqualTo(database(size));
        }
    }

    @Test
    void refusesEveryCutAndEveryFlippedBitOfAnEncryptedArchive() throws IOException {
        byte[] sound = Files.readAllBytes(resource("format-1.tar.gz.age"));
        for (int at = 0; at < sound.length; at += 3) {
            byte[] flipped = sound.clone();
            flipped[at] ^= 4;
            assertRefused(flipped, "");
            assertRefused(Arrays.copyOf(sound, at), "");
        }
    }

    @Test
    void refusesAnArchiveThatIsCutShort() throws IOException {
        byte[] sound = Files.readAllBytes(write(gatewayLines(database(CHUNK)), List.of()));
        for (int length : List.of(0, 5, 300, sound.length / 2, sound.length - 1)) {
            assertRefused(Arrays.copyOf(sound, length), "is damaged");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "not a key, not a kex, do not match SHA256SUMS",
        "'\"format\" : 1', '\"format\" : 2', it has format 2",
        "'\"created\"', '\"crested\"', backup.json cannot be read",
        "a database, a datacase, does not match its own checksum"
    })
    void refusesAnEditedArchive(String before, String after, String message) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var in = new GZIPInputStream(Files.newInputStream(write(gatewayLines(bytes("a database")), List.of())));
                var out = new GZIPOutputStream(packed)) {
            String tar = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            out.write(tar.replace(before, after).getBytes(StandardCharsets.ISO_8859_1));
        }
        assertRefused(packed.toByteArray(), message);
    }

    @Test
    void refusesAHugeHeader() throws IOException {
        var packed = new ByteArrayOutputStream();
        var longName = new TarArchiveEntry("././@LongLink", TarConstants.LF_GNUTYPE_LONGNAME);
        longName.setSize(3 << 20);
        byte[] tar = new byte[4 << 20];
        longName.writeEntryHeader(tar);
        try (var out = new GZIPOutputStream(packed)) {
            out.write(tar);
        }

        assertRefused(packed.toByteArray(), "a header larger than 1 MiB");
    }

    @Test
    void saysWhichKeyIsLacking() throws IOException, GeneralSecurityException {
        Path archive = resource("format-1.tar.gz.age");
        String other = new String(
                new X25519KeyPairGenerator().generateKeyPair().getPrivate().getEncoded(), StandardCharsets.US_ASCII);
        Path keys = Files.writeString(folder.resolve("other"), other + "\n");

        assertThatThrownBy(() -> Archive.verify(archive, Optional.empty())).hasMessageContaining("--identity");
        assertThatThrownBy(() -> Archive.verify(archive, Optional.of(keys))).hasMessageContaining("not encrypted for");
        Files.writeString(keys, other + "\n" + Files.readString(key().orElseThrow()));
        assertThat(Archive.verify(archive, Optional.of(keys)).manifest()).isEqualTo(MANIFEST);
        Files.writeString(keys, other.substring(0, other.length() - 2));
        assertThatThrownBy(() -> Archive.verify(archive, Optional.of(keys))).hasMessageEndingWith("a damaged key");
    }

    @Test
    void readsAKeyFileThatWasSavedOnWindows() throws IOException {
        String line = Files.readAllLines(key().orElseThrow()).getLast();
        Path keys = Files.writeString(folder.resolve("saved"), "\uFEFF" + line + " \r\n");

        assertThat(Age.identities(keys)).extracting(Secret::reveal).containsExactly(line);
    }

    @Test
    void writesNoArchiveOfAnUnsoundSnapshot() {
        List<String> lines = gatewayLines(database(3 * CHUNK));
        List<String> swapped = List.of(lines.get(0), lines.get(2), lines.get(1), lines.get(3));

        assertThatThrownBy(() -> write(lines.subList(0, 2), List.of())).hasMessageContaining("ends after");
        assertThatThrownBy(() -> write(swapped, List.of())).hasMessageContaining("its own checksum");
        assertThatThrownBy(() -> write(List.of(), List.of())).hasMessageContaining("no snapshot");
        assertThatThrownBy(() -> write(List.of(lines.getFirst().substring(0, 99)), List.of()))
                .hasMessage("etcd's snapshot was cut short");
    }

    private void assertRefused(byte[] content, String message) throws IOException {
        Path file = Files.write(folder.resolve("damaged"), content);
        Optional<Path> key = key();
        assertThatThrownBy(() -> Archive.verify(file, key))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    private Path write(List<String> lines, List<String> recipients) throws IOException {
        Path file = folder.resolve("archive");
        try (OutputStream out = Files.newOutputStream(file)) {
            var writer = new ArchiveWriter(out, recipients, MANIFEST, FILES);
            for (String line : lines) {
                writer.addSnapshotLine(line);
            }
            writer.finish();
        }
        return file;
    }

    static List<String> gatewayLines(byte[] database) {
        List<String> lines = new ArrayList<>();
        for (int start = 0; start < database.length; start += CHUNK) {
            int end = Math.min(start + CHUNK, database.length);
            String remaining = end == database.length ? "" : "\"remaining_bytes\":\"" + (database.length - end) + "\",";
            lines.add("{\"result\":{" + remaining + "\"blob\":\"" + base64(Arrays.copyOfRange(database, start, end))
                    + "\"}}");
        }
        lines.add("{\"result\":{\"blob\":\"" + base64(DigestUtils.sha256(database)) + "\"}}");
        return lines;
    }

    private static byte[] database(int size) {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        return content;
    }

    private Optional<Path> key() throws IOException {
        return Optional.of(resource("test-key.txt"));
    }

    private Path resource(String name) throws IOException {
        try (InputStream in = ArchiveTest.class.getResourceAsStream(name)) {
            return Files.write(folder.resolve(name), Objects.requireNonNull(in).readAllBytes());
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String base64(byte[] content) {
        return Base64.getEncoder().encodeToString(content);
    }
}
