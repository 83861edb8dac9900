package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FrameTest {
    private static final Deadline LATE = Deadline.after(Duration.ofHours(1));

    @Test
    void passesLongOutputOnInOrderAndKeepsNone() {
        List<String> sent = IntStream.range(0, 5000).mapToObj(Integer::toString).toList();
        Lines lines = draining("m:begin\n" + String.join("\n", sent) + "\nm:end:3\n");
        var frame = new Frame(lines, "m");
        List<String> received = new ArrayList<>();

        frame.passTo(received::add, LATE);

        assertThat(received).isEqualTo(sent);
        assertThat(frame.exitCode()).hasValue(3);
        assertThat(frame.text(LATE) + lines.soFar()).isEmpty();
    }

    @Test
    void aReaderThatFailsDoesNotLeaveTheStreamBlocked() {
        Lines lines = draining("m:begin\n" + "line\n".repeat(5000) + "last\n");

        assertThatThrownBy(() -> new Frame(lines, "m").passTo(Integer::parseInt, LATE))
                .isInstanceOf(NumberFormatException.class);

        assertThat(lines.all(LATE)).endsWith("last\n");
    }

    private static Lines draining(String text) {
        var lines = new Lines();
        Thread.startVirtualThread(() -> lines.drain(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8))));
        return lines;
    }
}
