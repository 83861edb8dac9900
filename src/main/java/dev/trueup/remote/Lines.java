package dev.trueup.remote;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One output stream of a process, drained as it comes so that the process never blocks. Lines keep their ends. */
final class Lines {
    private static final int MOST_IN_PASSING = 256;

    private final List<String> lines = new ArrayList<>();
    private int taken;
    private boolean closed;
    private boolean passing;

    void drain(InputStream stream) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        try (stream) {
            for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
                int start = 0;
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == '\n') {
                        line.write(buffer, start, i + 1 - start);
                        add(line);
                        start = i + 1;
                    }
                }
                line.write(buffer, start, count - start);
            }
        } catch (IOException _) {
            // A pipe that broke has ended like any other.
        }
        add(line);
        close();
    }

    /** The next line; empty at the stream's end or the deadline. */
    synchronized Optional<String> next(Deadline deadline) {
        while (taken == lines.size() && !closed && !deadline.passed()) {
            pause(deadline);
        }
        Optional<String> line = taken < lines.size() ? Optional.of(lines.get(taken++)) : Optional.empty();
        if (passing && taken == lines.size()) {
            lines.clear();
            taken = 0;
            notifyAll();
        }
        return line;
    }

    /** While this is on, lines that were taken are forgotten, and a process that outruns its reader does block. */
    synchronized void passThrough(boolean on) {
        passing = on;
        notifyAll();
    }

    /** Everything, taken or not, once the stream has ended or the deadline has passed. */
    synchronized String all(Deadline deadline) {
        while (!closed && !deadline.passed()) {
            pause(deadline);
        }
        return String.join("", lines);
    }

    synchronized String soFar() {
        return String.join("", lines);
    }

    private synchronized void pause(Deadline deadline) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, deadline.nanosLeft());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void add(ByteArrayOutputStream line) {
        while (passing && lines.size() >= MOST_IN_PASSING) {
            pause(Deadline.after(Duration.ofMinutes(1)));
        }
        if (line.size() > 0) {
            lines.add(line.toString(StandardCharsets.UTF_8));
            line.reset();
            notifyAll();
        }
    }

    private synchronized void close() {
        closed = true;
        notifyAll();
    }
}
