package dev.trueup.cli;

import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks about the process's terminal. Java's Console cannot: it knows only whether stdin and stdout both are one. */
final class Terminal {
    static final int STDIN = 0;
    static final int STDOUT = 1;
    static final int STDERR = 2;

    private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,4}) ([1-9]\\d{0,4})");

    /** In characters. */
    record Size(int rows, int columns) {}

    private Terminal() {}

    static boolean isAttached(int descriptor) {
        return Subprocess.output(new ProcessBuilder("test", "-t", Integer.toString(descriptor)).inheritIO())
                .isPresent();
    }

    /** Whether escape sequences may be written to this stream. */
    static boolean isCapable(int descriptor) {
        return !"dumb".equals(System.getenv("TERM")) && isAttached(descriptor);
    }

    static Style style(int descriptor) {
        boolean wanted = System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
        return new Style(wanted && isCapable(descriptor));
    }

    /** The size of the terminal on stderr, or the traditional one if it does not say. */
    static Size size() {
        return Subprocess.output(
                        new ProcessBuilder("sh", "-c", "stty size <&2 2>/dev/null").redirectError(Redirect.INHERIT))
                .map(SIZE::matcher)
                .filter(Matcher::matches)
                .map(size -> new Size(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2))))
                .orElse(new Size(24, 80));
    }

    /** Hides what is typed on stdin meanwhile. Ctrl-C brings the echo back too. */
    static <T> T withoutEcho(Supplier<T> reading) {
        String saved = stty("-g").orElseThrow(Terminal::cannotHide);
        Thread restore = new Thread(() -> stty(saved));
        Runtime.getRuntime().addShutdownHook(restore);
        try {
            if (stty("-echo").isEmpty()) {
                throw cannotHide();
            }
            return reading.get();
        } finally {
            stty(saved);
            Runtime.getRuntime().removeShutdownHook(restore);
        }
    }

    private static CommandException cannotHide() {
        return new CommandException("cannot hide the password as it is typed, because stty failed; "
                + "set TRUEUP_SSH_PASSWORD or TRUEUP_BECOME_PASSWORD instead");
    }

    private static Optional<String> stty(String argument) {
        return Subprocess.output(new ProcessBuilder("stty", argument).redirectInput(Redirect.INHERIT));
    }
}
