package dev.trueup.remote;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run's record of every remote command and its output, with secrets masked. Safe for concurrent use. */
public final class RunLog implements AutoCloseable {
    private static final int FORMAT = 1;
    private static final int LOGS_KEPT = 50;
    private static final int LONGEST_VARIABLE = 64 * 1024;
    private static final Pattern NAME = Pattern.compile("trueup-\\d{8}T\\d{9}Z-.*\\.log");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Path path;
    private final Masker masker;
    // It swallows errors: a full disk must not stop a run half-way.
    private final PrintStream out;
    private final Map<String, Integer> bodies = new ConcurrentHashMap<>();
    private final AtomicInteger commands = new AtomicInteger();

    private RunLog(Path path, Masker masker) throws IOException {
        this.path = path;
        this.masker = masker;
        this.out = new PrintStream(new FileOutputStream(path.toFile()), true, StandardCharsets.UTF_8);
    }

    /** Where trueup keeps its logs and backups. */
    public static Path stateFolder() {
        return absolute("XDG_STATE_HOME")
                .orElseGet(() -> absolute("HOME")
                        .orElse(Path.of(System.getProperty("user.home")))
                        .resolve(".local/state"))
                .resolve("trueup");
    }

    public static RunLog open(String command, Masker masker) {
        Path temp = Path.of(System.getProperty("java.io.tmpdir"));
        return open(
                command,
                masker,
                List.of(stateFolder().resolve("logs"), absolute("TMPDIR").orElse(temp), temp));
    }

    /** Opens a log in the first of the folders that takes one. */
    static RunLog open(String command, Masker masker, List<Path> folders) {
        String name = "trueup-" + STAMP.format(Instant.now()) + "-" + command.replaceAll("[^A-Za-z0-9]+", "-") + "-";
        IOException failure = new IOException("no folder");
        for (Path folder : folders) {
            try {
                if (!Files.isDirectory(folder)) {
                    Files.createDirectories(
                            folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                }
                // A temporary file has mode 0600 from the start.
                RunLog log = new RunLog(Files.createTempFile(folder, name, ".log"), masker);
                log.note("trueup " + command + ", log format " + FORMAT);
                log.prune(folder);
                return log;
            } catch (IOException e) {
                failure = e;
            }
        }
        throw new UncheckedIOException("cannot write a log in any of " + folders, failure);
    }

    public Path path() {
        return path;
    }

    public Masker masker() {
        return masker;
    }

    public void note(String text) {
        write(masker.mask(text));
    }

    @Override
    public void close() {
        out.close();
    }

    Entry started(String host, String verb, Script script) {
        script.secrets().values().forEach(masker::add);
        int number = commands.incrementAndGet();
        Entry entry = new Entry(
                masker.mask("#" + number + " " + host + " " + verb + " " + script.name()), script.secretOutput());
        StringBuilder text = new StringBuilder(entry.title);
        script.variables().forEach((name, value) -> text.append('\n').append(variable(name, value)));
        script.secrets()
                .forEach((name, value) ->
                        text.append('\n').append(name).append('=').append(value));
        Integer first = bodies.putIfAbsent(script.body(), number);
        text.append(first == null ? section("script", script.body()) : "\nscript: as in #" + first);
        write(text.toString());
        return entry;
    }

    /** A command that has started. */
    final class Entry {
        private final String title;
        private final boolean secretOutput;
        private final long start = System.nanoTime();

        private Entry(String title, boolean secretOutput) {
            this.title = title;
            this.secretOutput = secretOutput;
        }

        void ended(Result result) {
            write(title + ": exit " + result.exitCode() + elapsed() + streams(result));
        }

        /** What a command printed before its connection was lost. */
        void output(Result partial) {
            write(title + ": cut off" + streams(partial));
        }

        void failed(RemoteException cause) {
            write(title + ": " + cause.kind() + elapsed() + "\n" + masker.mask(String.valueOf(cause.getMessage())));
        }

        private String streams(Result result) {
            return (secretOutput ? "\nstdout: secret, left out" : section("stdout", result.stdout()))
                    + section("stderr", result.stderr());
        }

        private String elapsed() {
            return " after " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " ms";
        }
    }

    private String section(String name, String text) {
        return text.isEmpty()
                ? ""
                : "\n" + name + ":\n" + masker.mask(text).indent(2).stripTrailing();
    }

    /** Only an entry's first line starts at the margin, so that no output can pass for an entry. */
    private void write(String masked) {
        String text = masked.stripTrailing().lines().collect(Collectors.joining("\n    "));
        out.print(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + text + "\n");
    }

    private void prune(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> logs = files.filter(
                            file -> NAME.matcher(file.getFileName().toString()).matches())
                    .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.isWritable(file))
                    .sorted(Comparator.reverseOrder())
                    .toList();
            for (Path old : logs.subList(Math.min(LOGS_KEPT, logs.size()), logs.size())) {
                if (!old.equals(path)) {
                    Files.deleteIfExists(old);
                }
            }
        } catch (IOException e) {
            note("old logs were not removed: " + e);
        }
    }

    private String variable(String name, String value) {
        return value.length() <= LONGEST_VARIABLE
                ? masker.mask(name + "=" + value)
                : name + ": " + value.length() + " characters, left out";
    }

    private static Optional<Path> absolute(String variable) {
        return Optional.ofNullable(System.getenv(variable)).map(Path::of).filter(Path::isAbsolute);
    }
}
