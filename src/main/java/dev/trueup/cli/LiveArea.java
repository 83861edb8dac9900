package dev.trueup.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * The last lines of a terminal, redrawn in place. Every write leaves the terminal's modes as they were and the cursor
 * shown, so there is nothing to undo however the process ends.
 */
final class LiveArea {
    private static final String ERASE_BELOW = "\033[J";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintWriter terminal;
    private int height;

    LiveArea(PrintWriter terminal) {
        this.terminal = terminal;
    }

    /** Adds lines that stay, and replaces the area below them. */
    void draw(List<String> permanent, List<String> live, Terminal.Size size) {
        if (height == 0 && permanent.isEmpty() && live.isEmpty()) {
            return;
        }
        var frame = new StringBuilder("\r");
        if (height > 0) {
            frame.append("\033[").append(height).append('A');
        }
        frame.append(ERASE_BELOW);
        permanent.forEach(line -> frame.append(line).append('\n'));
        List<String> shown = fit(live, Math.max(1, size.rows() - 2));
        // Wide characters could still overflow, and a wrapped line would spoil the count.
        frame.append(WRAP_OFF);
        shown.forEach(line -> frame.append(cut(line, size.columns() - 1)).append('\n'));
        terminal.print(frame.append(WRAP_ON));
        terminal.flush();
        height = shown.size();
    }

    private static List<String> fit(List<String> lines, int rows) {
        if (lines.size() <= rows) {
            return lines;
        }
        List<String> shown = new ArrayList<>(lines.subList(0, rows - 1));
        shown.add("  and " + (lines.size() - shown.size()) + " more");
        return shown;
    }

    private static String cut(String line, int columns) {
        if (line.codePointCount(0, line.length()) <= columns) {
            return line;
        }
        return line.substring(0, line.offsetByCodePoints(0, Math.max(0, columns - 1))) + "…";
    }
}
