package dev.trueup.cli;

import dev.trueup.workflow.doctor.Diagnosis;
import dev.trueup.workflow.doctor.Report;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The file of {@code doctor --report}. */
record ReportArchive(Path path, Instant created) {
    private static final int FORMAT = 1;
    private static final String FOLDER = "trueup-report/";
    private static final int PRIVATE_FILE = 0100600;
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** Refuses a place that cannot take the file, before any work is done. An empty name asks for the usual one. */
    static ReportArchive at(String name, String cluster, Instant now) {
        Path path;
        try {
            path = Path.of(name.isEmpty() ? "trueup-report-" + cluster + "-" + STAMP.format(now) + ".tar.gz" : name)
                    .toAbsolutePath();
        } catch (InvalidPathException e) {
            throw new CommandException("--report names no valid path: " + e.getReason());
        }
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new CommandException("--report names " + path + ", which exists; name a new file");
        }
        Path folder = Objects.requireNonNull(path.getParent());
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new CommandException("cannot write " + path + ": its directory is missing or not writable");
        }
        return new ReportArchive(path, now);
    }

    void write(Diagnosis diagnosis, Report report, Scrubber usual) {
        // It is made to be passed on, so every known secret goes, even one that is a common word.
        UnaryOperator<String> hide = text -> usual.evidence(report.withoutVariables(text));
        Scrubber scrub = new Scrubber(hide, hide);
        ObjectNode about = JsonNodeFactory.instance
                .objectNode()
                .put("format", FORMAT)
                .put("cluster", diagnosis.cluster())
                .put("created", created.toString())
                .put("writer", new Main.Version().getVersion()[0]);
        // A diff quotes files, and a line of one may be a secret that no pattern knows.
        ObjectNode plan = new PlanJson(scrub).render(report.plan());
        plan.findParents("diff").forEach(change -> ((ObjectNode) change).remove("diff"));

        Map<String, String> files = new LinkedHashMap<>();
        files.put("report.json", OutputOption.toJson(about) + "\n");
        files.put("diagnosis.txt", new DiagnosisText(Style.PLAIN, scrub).render(diagnosis));
        files.put("diagnosis.json", OutputOption.toJson(new DiagnosisJson(scrub).render(diagnosis)) + "\n");
        files.put("plan.json", OutputOption.toJson(plan) + "\n");
        files.putAll(report.files(hide));
        try {
            PrivateFile.at(path).write(pack(files));
        } catch (IOException e) {
            throw new CommandException("cannot write " + path + ": " + e.getMessage());
        }
    }

    private byte[] pack(Map<String, String> files) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(packed), StandardCharsets.UTF_8.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Map.Entry<String, String> file : files.entrySet()) {
                byte[] content = file.getValue().getBytes(StandardCharsets.UTF_8);
                var entry = new TarArchiveEntry(FOLDER + file.getKey());
                entry.setSize(content.length);
                entry.setMode(PRIVATE_FILE);
                entry.setModTime(FileTime.from(created));
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        return packed.toByteArray();
    }
}
