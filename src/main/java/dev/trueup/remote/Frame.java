package dev.trueup.remote;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** A script's own part of a stream: what lies between the runner's two marks. For one reader at a time. */
final class Frame {
    private final Lines lines;
    private final String begin;
    private final String end;
    private final StringBuilder text = new StringBuilder();
    private boolean begun;
    private volatile OptionalInt exitCode = OptionalInt.empty();

    Frame(Lines lines, String marker) {
        this.lines = lines;
        this.begin = marker + ":begin\n";
        this.end = marker + ":end:";
    }

    /** Skips what banners and the login shell's files print. */
    boolean awaitBegin(Deadline deadline) {
        while (!begun) {
            Optional<String> line = lines.next(deadline);
            if (line.isEmpty()) {
                return false;
            }
            begun = line.get().endsWith(begin);
        }
        return true;
    }

    /** The script's next line, without its end. */
    Optional<String> line(Deadline deadline) {
        if (exitCode.isPresent() || !awaitBegin(deadline)) {
            return Optional.empty();
        }
        return lines.next(deadline)
                .map(this::beforeEndMark)
                .filter(line -> !line.isEmpty())
                .map(line -> {
                    text.append(line);
                    return line.endsWith("\n") ? line.substring(0, line.length() - 1) : line;
                });
    }

    /** All that the script printed, up to its end or the deadline. */
    String text(Deadline deadline) {
        Optional<String> line;
        do {
            line = line(deadline);
        } while (line.isPresent());
        return text.toString();
    }

    /** Hands over each line up to the script's end or the deadline, and keeps none. */
    void passTo(Consumer<String> reader, Deadline deadline) {
        lines.passThrough(true);
        try {
            for (Optional<String> line = line(deadline); line.isPresent(); line = line(deadline)) {
                text.setLength(0);
                reader.accept(line.get());
            }
        } finally {
            lines.passThrough(false);
        }
    }

    /** Empty until the end mark was read, which tells a script's own 255 from that of ssh. */
    OptionalInt exitCode() {
        return exitCode;
    }

    private String beforeEndMark(String line) {
        int mark = line.lastIndexOf(end);
        if (mark < 0 || !line.substring(mark + end.length()).matches("\\d{1,3}\n")) {
            return line;
        }
        exitCode = OptionalInt.of(
                Integer.parseInt(line.substring(mark + end.length()).strip()));
        return line.substring(0, mark);
    }
}
