package dev.trueup.parts.dns;

import dev.trueup.spec.DnsSpec;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Edits the two places of a Corefile that the cluster file speaks of, and leaves the rest as it is. */
record Corefile(String text) {
    private static final String BEGIN = "# Begin of dns.blocks, managed by trueup (format 1). Edits are overwritten.\n";
    private static final String END = "# End of dns.blocks.\n";
    private static final Pattern BLOCKS =
            Pattern.compile("(?s)" + Pattern.quote(BEGIN) + ".*?(" + Pattern.quote(END.strip()) + "\n?|\\z)");
    private static final Pattern ROOT_SERVER = Pattern.compile("(?m)^\\s*(dns://)?\\.(:53)?[ \\t]*\\{.*\n");
    private static final Pattern FORWARD = Pattern.compile("^[ \\t]*forward[ \\t]+\\.[ \\t]+([^{#\n]*[^{#\\s])");

    /** Whether it has the server that answers for all other names. */
    boolean hasRootServer() {
        return ROOT_SERVER.matcher(text).find();
    }

    /** Where that server sends them, separated by spaces. */
    Optional<String> upstreams() {
        return forward().map(forward -> forward.group(1));
    }

    Corefile withUpstreams(String upstreams) {
        return new Corefile(forward()
                .map(forward -> text.substring(0, forward.start(1)) + upstreams + text.substring(forward.end(1)))
                .orElseGet(() -> ROOT_SERVER
                        .matcher(text)
                        .replaceFirst("$0    forward . " + Matcher.quoteReplacement(upstreams) + "\n")));
    }

    /** With these blocks in place of those that the file asked for earlier. */
    Corefile withBlocks(Optional<String> blocks) {
        String marked = blocks.map(more -> BEGIN + more.strip() + "\n" + END).orElse("");
        Matcher earlier = BLOCKS.matcher(text);
        if (earlier.find()) {
            return new Corefile(text.substring(0, earlier.start()) + marked + text.substring(earlier.end()));
        }
        return marked.isEmpty() ? this : new Corefile(text + (text.endsWith("\n") ? "" : "\n") + marked);
    }

    private Optional<Matcher> forward() {
        Matcher root = ROOT_SERVER.matcher(text);
        if (!root.find()) {
            return Optional.empty();
        }
        int start = root.end();
        int depth = 1;
        for (String line : text.substring(start).split("\n", -1)) {
            Matcher forward = FORWARD.matcher(text).region(start, start + line.length());
            if (depth == 1 && forward.lookingAt()) {
                return Optional.of(forward);
            }
            depth += DnsSpec.bracesOpened(line);
            if (depth <= 0) {
                break;
            }
            start += line.length() + 1;
        }
        return Optional.empty();
    }
}
