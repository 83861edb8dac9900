package dev.trueup.remote;

import dev.trueup.spec.HostSpec;

/** The connections to a cluster's hosts. */
public interface Fleet extends AutoCloseable {
    /** The shell of the host with this name in the file. It connects on first use. */
    Shell shell(String host);

    /** The shell of a host that need not be in the file. */
    default Shell shell(HostSpec host) {
        return shell(host.name());
    }

    @Override
    void close();
}
