package dev.trueup.cli;

/** What the process returns. */
public final class ExitCode {
    public static final int OK = 0;

    /** Every error, a mistyped command line included, because 2 is taken. */
    public static final int ERROR = 1;

    /** The cluster differs from the file, and --detailed-exitcode was given. */
    public static final int DIFFERENCES = 2;

    /** Done, except for hosts that could not be reached. */
    public static final int UNREACHABLE_HOSTS = 3;

    private ExitCode() {}
}
