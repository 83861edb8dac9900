package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.INTEGER;
import static dev.trueup.input.Type.Simple.PATH;
import static dev.trueup.input.Type.Simple.TEXT;

import dev.trueup.input.Type.Group;
import dev.trueup.input.Type.ListOf;
import dev.trueup.spec.BackupSpec;
import java.nio.file.Path;

/** The fields of backups. */
final class BackupSchema {
    private static final int MOST_RECIPIENTS = 100;

    static final Group BACKUP = Group.of(
            optional("directory", PATH, "Where backups go; by default `trueup/backups/NAME` in the XDG state folder."),
            defaulted("keep", INTEGER, "10", "How many automatic backups stay."),
            optional(
                    "recipients",
                    new ListOf(TEXT, MOST_RECIPIENTS),
                    "Public keys of age, for which backups are encrypted."));

    private BackupSchema() {}

    static BackupSpec backup(Values backup) {
        return new BackupSpec(
                backup.find("directory", Path.class),
                backup.get("keep", Integer.class),
                backup.list("recipients", String.class));
    }
}
