package dev.trueup.cli;

import dev.trueup.spec.Secret;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Asks on stderr and reads stdin. An answer is empty at the end of input. */
record Prompter(InputStream in, PrintWriter err, BooleanSupplier onTerminal) {
    static Prompter standard(PrintWriter err) {
        return new Prompter(System.in, err, () -> Terminal.isAttached(Terminal.STDIN));
    }

    boolean isInteractive() {
        return onTerminal.getAsBoolean();
    }

    Optional<String> ask(String question) {
        Optional<String> answer = prompt(question);
        if (answer.isEmpty() || !isInteractive()) {
            err.println();
        }
        return answer.map(String::strip);
    }

    Optional<Secret> askSecret(String question) {
        if (!isInteractive()) {
            return readLine().map(Secret::new);
        }
        Optional<String> answer = Terminal.withoutEcho(() -> prompt(question));
        err.println();
        return answer.map(Secret::new);
    }

    private Optional<String> prompt(String question) {
        err.print(question);
        err.flush();
        return readLine();
    }

    /** Reads no further than the line's end, so that the next question finds its own answer. */
    private Optional<String> readLine() {
        var line = new ByteArrayOutputStream();
        try {
            int next = in.read();
            if (next < 0) {
                return Optional.empty();
            }
            for (; next >= 0 && next != '\n'; next = in.read()) {
                line.write(next);
            }
        } catch (IOException e) {
            throw new CommandException("cannot read standard input: " + e.getMessage());
        }
        return Optional.of(line.toString(StandardCharsets.UTF_8).replaceFirst("\r$", ""));
    }
}
