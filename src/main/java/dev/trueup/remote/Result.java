package dev.trueup.remote;

/** How a script ended. */
public record Result(int exitCode, String stdout, String stderr) {
    /** The exit code of a script that was ended at its deadline, as with timeout(1). */
    public static final int TIMED_OUT = 124;

    public boolean succeeded() {
        return exitCode == 0;
    }
}
