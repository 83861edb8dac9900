package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final Change join = Plans.change("w1", "Join the cluster").build();
    private final StringWriter terminal = new StringWriter();
    private long now;

    @Test
    void plainLinesHaveTheDocumentedForm() {
        List<String> lines = new ArrayList<>();
        var progress = new PlainProgress(lines::add, Plans.SCRUB);

        progress.activity("observing");
        progress.activity("observing");
        progress.roundStarted(1, List.of(join));
        progress.started(join);
        progress.finished(join, Duration.ofMillis(61_240));
        progress.failed(join, "exited with 1:\n[w1] done: hunter2\n");
        progress.skipped(join);
        progress.activity("observing");

        assertThat(String.join("\n", lines)).isEqualTo("""
                observing
                round 1: 1 changes
                [w1] start: Join the cluster
                [w1] done: Join the cluster (61.2s)
                [w1] failed: Join the cluster
                    exited with 1:
                    [w1] done: ***
                [w1] skipped: Join the cluster
                observing""");
    }

    @Test
    void aBusyHostHasOneLineWithItsElapsedTime() {
        LiveProgress progress = live(24, 80);
        progress.started(join);
        progress.started(Plans.change("w1", "Pull images").build());
        now += Duration.ofSeconds(65).toNanos();

        assertThat(frame(progress::tick))
                .singleElement()
                .asString()
                .endsWith("w1  1:05  Join the cluster; Pull images");
    }

    @Test
    void theLiveLinesFitTheWindow() {
        LiveProgress progress = live(6, 20);
        IntStream.range(0, 10)
                .forEach(n ->
                        progress.started(Plans.change("w" + n, "x".repeat(50)).build()));

        assertThat(frame(progress::tick))
                .hasSize(4)
                .allMatch(line -> line.length() < 20)
                .endsWith("  and 7 more");
    }

    @Test
    void anEndedChangeLeavesALineAndNothingLive() {
        LiveProgress progress = live(24, 80);
        progress.started(join);

        assertThat(frame(() -> progress.finished(join, Duration.ofSeconds(2))))
                .containsExactly("✓ w1  Join the cluster (2.0s)");
        assertThat(terminal.toString()).startsWith("\r\033[1A\033[J").doesNotContain("\033[?25l");
    }

    @Test
    void nothingIsWrittenOverAQuestion() {
        LiveProgress progress = live(24, 80);
        progress.activity("observing");
        progress.clear();

        frame(progress::tick);

        assertThat(terminal.toString()).isEmpty();
    }

    private LiveProgress live(int rows, int columns) {
        return new LiveProgress(
                new PrintWriter(terminal), Style.PLAIN, Plans.SCRUB, () -> new Terminal.Size(rows, columns), () -> now);
    }

    private List<String> frame(Runnable event) {
        terminal.getBuffer().setLength(0);
        event.run();
        return Plans.SCRUB.text(terminal.toString()).lines().toList();
    }
}
