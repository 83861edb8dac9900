package dev.trueup.cli;

import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Makes text from hosts fit to print: no secrets, and nothing that a terminal would obey.
 *
 * @param patterns masks what looks like a secret
 * @param everything masks the run's known secrets too; kept for evidence, since a password may be a common word
 */
record Scrubber(UnaryOperator<String> patterns, UnaryOperator<String> everything) {
    private static final Pattern CONTROLS = Pattern.compile(
            "\\e\\[[0-?]*[ -/]*[@-~]" // colours and cursor movement
                    + "|\\e\\][^\\a\\e\\n]*(?:\\a|\\e\\\\)" // window titles and links
                    + "|[\\p{Cc}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\n\\t]]");
    private static final Pattern BREAKS = Pattern.compile("[\\n\\t]+");

    String text(String raw) {
        return patterns.apply(withoutControls(raw));
    }

    /** For a heading or a table's cell. */
    String line(String raw) {
        return BREAKS.matcher(text(raw).strip()).replaceAll(" ");
    }

    /** For errors and whatever else quotes a command's output. */
    String evidence(String raw) {
        return everything.apply(withoutControls(raw));
    }

    List<String> lines(Collection<String> raw) {
        return raw.stream().map(this::line).toList();
    }

    private static String withoutControls(String raw) {
        return CONTROLS.matcher(raw).replaceAll("");
    }
}
