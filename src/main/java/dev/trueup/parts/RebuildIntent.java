package dev.trueup.parts;

import dev.trueup.facts.HostFacts;
import java.util.Locale;
import java.util.Optional;

/** The note on a host that a restore or a recovery has begun to replace etcd's data, and has not finished. */
public enum RebuildIntent {
    RESTORE,
    RECOVER;

    public static final String PATH = "/var/lib/trueup/v1/rebuilding";

    /** A note that cannot be read counts as a restore's, after which nothing may be assumed about the data. */
    public static Optional<RebuildIntent> on(HostFacts host) {
        return host.text(PATH).map(text -> text.equals(RECOVER.text()) ? RECOVER : RESTORE);
    }

    public String command() {
        return "trueup " + name().toLowerCase(Locale.ROOT);
    }

    public String text() {
        return ManagedFiles.HEADER + command() + "\n";
    }
}
