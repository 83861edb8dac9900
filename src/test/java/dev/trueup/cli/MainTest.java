package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
    @Test
    void helpAndVersionAreResults() {
        assertThat(Invocation.of("--help").out()).startsWith("Usage: trueup");
        assertThat(Invocation.of("--version").out()).startsWith("trueup ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--nonsense", "nonsense"})
    void aUsageErrorExitsWithOneBecauseTwoMeansDifferences(String argument) {
        Invocation run = argument.isEmpty() ? Invocation.of() : Invocation.of(argument);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).startsWith("error: ");
    }

    @Test
    void aUsageErrorIsJsonWhenAskedFor() {
        assertThat(Invocation.of("nonsense", "-o", "json").json().path("error").asString())
                .contains("nonsense");
    }

    @Test
    void anArgumentWithAnAtSignIsNotAFile(@TempDir Path dir) throws IOException {
        Path file = Files.writeString(dir.resolve("arguments"), "--version");

        assertThat(Invocation.of("@" + file).exitCode()).isEqualTo(1);
    }

    @Test
    void aBugShowsItsStackTraceOnlyForDebugging() {
        assertThat(report(new IllegalStateException("boom"), false))
                .contains("boom", "TRUEUP_DEBUG")
                .hasLineCount(1);
        assertThat(report(new IllegalStateException("boom"), true)).contains("at dev.trueup");
    }

    @Test
    void aWrappedFailureShowsItsOwnMessage() {
        assertThat(report(new ExecutionException(new CommandException("no route")), false))
                .isEqualToIgnoringNewLines("error: no route");
    }

    private static String report(Throwable failure, boolean debug) {
        var err = new StringWriter();
        new ErrorReporter(new PrintWriter(new StringWriter()), new PrintWriter(err), false, debug).failure(failure);
        return err.toString();
    }
}
