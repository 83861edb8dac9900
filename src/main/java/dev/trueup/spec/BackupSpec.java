package dev.trueup.spec;

import java.util.List;

/** Where automatic backups go, and how many are kept. */
public record BackupSpec() {

    void check(ClusterSpec spec, List<Finding> findings) {}
}
