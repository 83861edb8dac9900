package dev.trueup.spec;

import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;

/**
 * Where backups go, and who can read them.
 *
 * @param directory empty for the usual one
 * @param keep how many automatic backups stay
 * @param recipients age's public keys; with none, backups are not encrypted
 */
public record BackupSpec(Optional<Path> directory, int keep, List<String> recipients) {
    public BackupSpec {
        recipients = List.copyOf(recipients);
    }

    void check(ClusterSpec spec, List<Finding> findings) {
        if (keep < 1) {
            findings.add(Finding.error("backup.keep", "must be at least 1"));
        }
        for (int i = 0; i < recipients.size(); i++) {
            // The value is not quoted, since it may be the private key.
            if (!isRecipient(recipients.get(i))) {
                findings.add(Finding.error(
                        "backup.recipients[" + i + "]",
                        "is not a public key of age; it must be the age1... that age-keygen -y prints"));
            }
        }
    }

    private static boolean isRecipient(String text) {
        try {
            X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(text);
            return true;
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            return false;
        }
    }
}
