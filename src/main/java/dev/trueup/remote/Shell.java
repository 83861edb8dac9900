package dev.trueup.remote;

import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Root's shell on one host. Safe for concurrent use. Every method throws {@link RemoteException} when the host cannot
 * be used; a script that merely fails gives a {@link Result}.
 */
public interface Shell {
    /** Connects unless connected, proves that root can be had, and returns the host's own end of the connection: an IP. */
    String connect();

    /** Lets a failed login be tried again, as a host that is booting refuses some. */
    default void forgetFailure() {}

    /** Runs a script that changes nothing. At the deadline it is ended, on the host too. */
    Result read(Script script, Duration deadline);

    /**
     * Runs a script as a transient systemd unit named {@code trueup-step-*}, so that it runs to its end or its deadline
     * even when trueup is killed, and so that the next run can find it.
     */
    Result change(Script script, Duration deadline);

    /** Streams a local file into a script's standard input. Input that was cut short looks like its end: verify it. */
    Result feed(Script script, Path file, Duration deadline);

    /** The same for input that is no file. The source may be opened more than once. */
    Result feed(Script script, Supplier<InputStream> input, Duration deadline);

    /** As {@link #read}, for output of any size: its lines go to the reader, and not into the result or the log. */
    Result stream(Script script, Consumer<String> lines, Duration deadline);

    /** Starts a script whose standard input stays open until the session is closed or trueup dies. */
    Session open(Script script);

    /** A running script to talk to, line by line. */
    interface Session extends AutoCloseable {
        /** The next line of output; empty when the script has ended or the deadline passes. */
        Optional<String> readLine(Duration deadline);

        /** Sends a line; false when the script has ended. */
        boolean writeLine(String line);

        boolean isAlive();

        /** Closes the script's input and gives it a moment to end. */
        @Override
        void close();
    }
}
