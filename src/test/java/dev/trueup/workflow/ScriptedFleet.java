package dev.trueup.workflow;

import dev.trueup.remote.Fleet;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import dev.trueup.remote.Shell;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Hosts that answer each script as a test says, and note what they were asked. */
public final class ScriptedFleet implements Fleet {
    /** Each as "HOST SCRIPT". */
    public final List<String> calls = new CopyOnWriteArrayList<>();

    private final BiFunction<String, Script, Result> answers;

    public ScriptedFleet(BiFunction<String, Script, Result> answers) {
        this.answers = answers;
    }

    public static Result printing(String stdout) {
        return new Result(0, stdout, "");
    }

    @Override
    public Shell shell(String host) {
        return new Shell() {
            @Override
            public String connect() {
                return host;
            }

            @Override
            public Result read(Script script, Duration deadline) {
                calls.add(host + " " + script.name());
                return answers.apply(host, script);
            }

            @Override
            public Result change(Script script, Duration deadline) {
                return read(script, deadline);
            }

            @Override
            public Result feed(Script script, Path file, Duration deadline) {
                return read(script, deadline);
            }

            @Override
            public Result feed(Script script, Supplier<InputStream> input, Duration deadline) {
                return read(script, deadline);
            }

            @Override
            public Result stream(Script script, Consumer<String> lines, Duration deadline) {
                Result result = read(script, deadline);
                result.stdout().lines().forEach(lines);
                return new Result(result.exitCode(), "", result.stderr());
            }

            @Override
            public Session open(Script script) {
                throw new AssertionError(script.name());
            }
        };
    }

    @Override
    public void close() {}
}
