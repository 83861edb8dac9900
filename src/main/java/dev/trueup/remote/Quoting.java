package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.util.Map;
import java.util.regex.Pattern;

/** The one place that turns text into words of a POSIX shell. */
final class Quoting {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private Quoting() {}

    static String word(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    static String assignments(Map<String, String> variables) {
        StringBuilder text = new StringBuilder();
        variables.forEach((name, value) -> {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException("not the name of a shell variable: " + name);
            }
            if (value.indexOf('\0') >= 0) {
                throw new RemoteException(
                        Kind.CONFIGURATION, "the value of " + name + " holds a NUL character, which no shell can take");
            }
            text.append(name).append('=').append(word(value)).append('\n');
        });
        return text.toString();
    }
}
