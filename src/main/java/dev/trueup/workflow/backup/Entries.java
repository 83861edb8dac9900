package dev.trueup.workflow.backup;

import java.util.HexFormat;

/** The names inside an archive of format 1, which is a .tar.gz with the manifest first and the digests last. */
final class Entries {
    static final String FOLDER = "trueup-backup/";
    static final String MANIFEST = "backup.json";
    static final String SNAPSHOT = "etcd.db";

    /** In the form that sha256sum --check reads. */
    static final String DIGESTS = "SHA256SUMS";

    /** Followed by a file's path on the control plane. */
    static final String FILES = "files";

    /** For all but the snapshot. */
    static final int LARGEST = 1 << 20;

    private Entries() {}

    static String digestLine(String name, byte[] digest) {
        return HexFormat.of().formatHex(digest) + "  " + name + "\n";
    }
}
