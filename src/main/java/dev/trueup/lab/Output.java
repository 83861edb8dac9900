package dev.trueup.lab;

import java.util.List;

/** How a local program ended. */
public record Output(int exitCode, String stdout, String stderr) {
    private static final int EVIDENCE_LINES = 20;

    public boolean succeeded() {
        return exitCode == 0;
    }

    /** The standard output, or an exception with the program's last words. {@code task} follows "could not". */
    public String orFail(String task) {
        if (!succeeded()) {
            throw new LabException("could not " + task + " (exit code " + exitCode + "):\n" + lastLines());
        }
        return stdout;
    }

    private String lastLines() {
        List<String> lines = (stdout + stderr).lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - EVIDENCE_LINES), lines.size()));
    }
}
