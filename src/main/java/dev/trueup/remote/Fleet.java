package dev.trueup.remote;

/** The connections to a cluster's hosts. */
public interface Fleet extends AutoCloseable {
    /** The shell of the host with this name in the file. It connects on first use. */
    Shell shell(String host);

    @Override
    void close();
}
