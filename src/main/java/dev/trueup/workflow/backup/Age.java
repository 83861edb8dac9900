package dev.trueup.workflow.backup;

import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.RecipientStanzaWriter;
import com.exceptionfactory.jagged.UnsupportedRecipientStanzaException;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import dev.trueup.engine.Failure;
import dev.trueup.spec.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Encryption in the format of the age tool, with its X25519 keys. */
final class Age {
    private static final byte[] HEADER = "age-encryption.org/".getBytes(StandardCharsets.US_ASCII);
    private static final int LARGEST_KEY_FILE = 64 * 1024;

    private Age() {}

    /** Without recipients it changes nothing. */
    static OutputStream encrypting(OutputStream out, List<String> recipients) throws IOException {
        if (recipients.isEmpty()) {
            return out;
        }
        try {
            List<RecipientStanzaWriter> writers = new ArrayList<>();
            for (String recipient : recipients) {
                writers.add(X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(recipient));
            }
            return Channels.newOutputStream(
                    new StandardEncryptingChannelFactory().newEncryptingChannel(Channels.newChannel(out), writers));
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot encrypt: " + e.getMessage(), e);
        }
    }

    /** A file's content, decrypted if need be. */
    static InputStream open(Path file, List<Secret> identities) throws IOException {
        if (!isEncrypted(file)) {
            return Files.newInputStream(file);
        }
        if (identities.isEmpty()) {
            throw new Failure("it is encrypted; name the file with your age key with --identity");
        }
        for (Secret identity : identities) {
            var channel = Files.newByteChannel(file);
            try {
                List<RecipientStanzaReader> reader = List.of(reader(identity));
                return Channels.newInputStream(
                        new StandardDecryptingChannelFactory().newDecryptingChannel(channel, reader));
            } catch (UnsupportedRecipientStanzaException _) {
                channel.close();
            } catch (GeneralSecurityException | IOException | RuntimeException e) {
                channel.close();
                throw new IOException("its age header is not sound", e);
            }
        }
        throw new Failure("it was not encrypted for any key that --identity names");
    }

    /** The keys in a file as age-keygen writes it. */
    static List<Secret> identities(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            List<Secret> keys = new String(in.readNBytes(LARGEST_KEY_FILE), StandardCharsets.UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .filter(line -> line.startsWith("AGE-SECRET-KEY-1"))
                    .map(Secret::new)
                    .toList();
            if (keys.isEmpty()) {
                throw new Failure(file + " holds no line in UTF-8 that starts with AGE-SECRET-KEY-1");
            }
            for (Secret key : keys) {
                reader(key);
            }
            return keys;
        } catch (IOException _) {
            throw new Failure("--identity names " + file + ", which cannot be read");
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            throw new Failure(file + " holds a damaged key");
        }
    }

    private static RecipientStanzaReader reader(Secret identity) throws GeneralSecurityException {
        return X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(identity.reveal());
    }

    private static boolean isEncrypted(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(HEADER.length), HEADER);
        }
    }
}
