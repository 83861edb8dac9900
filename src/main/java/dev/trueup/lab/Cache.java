package dev.trueup.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Things that are built once and shared by all labs. An entry exists only when it is whole. */
record Cache(Path directory, Consumer<String> progress) {
    /** A build dies with trueup and takes its mounts and children along, so a rerun never meets a live one. */
    private static final List<String> CONTAINED = List.of(
            "setpriv", "--pdeathsig", "KILL", "unshare", "--mount", "--pid", "--mount-proc", "--kill-child", "--");

    Path entry(String name) {
        return directory.resolve(name);
    }

    boolean has(String name) {
        return Files.isDirectory(entry(name));
    }

    /**
     * The entry's directory, built first if it is missing. The scripts fill $OUT, may litter $SCRATCH, and must be safe
     * to repeat in whatever else they do.
     *
     * @param what names the entry in messages
     */
    Path get(String name, String what, Map<String, ?> variables, String... scripts) {
        if (!has(name)) {
            LabFiles.locked(LabFiles.privateDirectory(directory).resolve("lock"), () -> {
                if (!has(name)) {
                    build(name, what, variables, scripts);
                }
            });
        }
        return entry(name);
    }

    private void build(String name, String what, Map<String, ?> variables, String... scripts) {
        progress.accept("preparing " + what + " (once)");
        Path partial = directory.resolve("partial");
        LabFiles.remove(partial);
        Path out = LabFiles.privateDirectory(partial.resolve("out"));
        Path scratch = LabFiles.privateDirectory(partial.resolve("scratch"));
        try {
            Program.script(CONTAINED, scripts)
                    .env(variables)
                    .env(Map.of("OUT", out, "SCRATCH", scratch, "ARCH", Machine.arch()))
                    .run()
                    .orFail("prepare " + what);
            LabFiles.rename(out, entry(name));
        } finally {
            LabFiles.remove(partial);
        }
    }
}
