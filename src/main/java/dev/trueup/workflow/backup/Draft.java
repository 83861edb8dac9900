package dev.trueup.workflow.backup;

import dev.trueup.engine.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** An archive that only its owner may read, and that gets its name once it is whole and on the disk. */
final class Draft implements AutoCloseable {
    private final Path target;
    private final Path draft;
    private final OutputStream out;

    /** Deletes other drafts with the cluster's prefix, which under its lock are what a killed run left. */
    Draft(Path target, String prefix) throws IOException {
        this.target = target.toAbsolutePath();
        Path folder = Objects.requireNonNull(this.target.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        try (DirectoryStream<Path> leftOver = Files.newDirectoryStream(folder, "." + prefix + "*.part")) {
            for (Path file : leftOver) {
                Files.deleteIfExists(file);
            }
        }
        // A temporary file has mode 0600 from the start.
        draft = Files.createTempFile(folder, "." + prefix, ".part");
        out = Files.newOutputStream(draft);
    }

    /** Refuses a place that cannot take a new file, without making anything. */
    static void checkPlace(Path target) {
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new Failure(target + " exists, and a backup never replaces a file");
        }
        Path folder = Objects.requireNonNull(target.toAbsolutePath().getParent());
        while (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            folder = Objects.requireNonNull(folder.getParent());
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new Failure("cannot write the backup " + target + ": " + folder + " is not a writable directory");
        }
    }

    OutputStream out() {
        return out;
    }

    /** Returns the size. */
    long keep() throws IOException {
        sync(draft);
        Files.move(draft, target);
        sync(Objects.requireNonNull(target.getParent()));
        return Files.size(target);
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    @Override
    public void close() throws IOException {
        try (out) {
            Files.deleteIfExists(draft);
        }
    }
}
