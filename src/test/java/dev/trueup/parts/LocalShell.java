package dev.trueup.parts;

import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;

/** Runs a host's script on this machine, with a folder in the place of the host's /etc and /var. */
public record LocalShell(Path root) {
    public Result run(Script script) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-euc", rooted(script.body())).redirectErrorStream(true);
        script.variables().forEach((name, value) -> builder.environment().put(name, rooted(value)));
        Process shell = builder.start();
        String output = shell.inputReader(StandardCharsets.UTF_8).readAllAsString();
        return new Result(shell.waitFor(), output, "");
    }

    public Path path(String onHost) {
        return Path.of(rooted(onHost));
    }

    private String rooted(String text) {
        return text.replaceAll("(?<![\\w-])/(etc|var)/", Matcher.quoteReplacement(root.toString()) + "$0");
    }
}
