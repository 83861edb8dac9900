package dev.trueup.cli;

import java.time.Duration;
import java.util.Locale;

/** Small pieces of English. */
final class Words {
    private Words() {}

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Always in seconds, so that programs can read it. */
    static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1fs", time.toMillis() / 1000.0);
    }

    /** Puts a prefix before the first line and an indent before the others. */
    static String hanging(String prefix, String indent, String text) {
        return prefix + text.stripTrailing().replace("\n", "\n" + indent);
    }
}
