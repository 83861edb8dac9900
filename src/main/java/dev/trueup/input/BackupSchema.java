package dev.trueup.input;

import dev.trueup.input.Type.Group;
import dev.trueup.spec.BackupSpec;

/** The fields of backups. */
final class BackupSchema {
    static final Group BACKUP = Group.of();

    private BackupSchema() {}

    static BackupSpec backup(Values backup) {
        return new BackupSpec();
    }
}
