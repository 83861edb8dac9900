package dev.trueup.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** A file that only its owner may read, and that is replaced whole or not at all. */
record PrivateFile(Path path) {
    private static final int MOST_LINKS = 40;

    /** Follows symbolic links, even to a file that is not there yet, so that they stay links. */
    static PrivateFile at(Path named) throws IOException {
        if (Files.exists(named) && !Files.isRegularFile(named)) {
            throw new CommandException(named + " is not a regular file");
        }
        Path path = named.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(path); links++) {
            if (links == MOST_LINKS) {
                throw new CommandException(named + " is a loop of symbolic links");
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        return new PrivateFile(path);
    }

    /** Empty if there is no file. */
    byte[] read() throws IOException {
        return Files.exists(path) ? Files.readAllBytes(path) : new byte[0];
    }

    void write(String text) throws IOException {
        write(text.getBytes(StandardCharsets.UTF_8));
    }

    void write(byte[] content) throws IOException {
        Path directory = Objects.requireNonNull(path.getParent());
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        if (!Files.isWritable(directory)) {
            throw new CommandException("cannot write " + path + ": its directory is not writable");
        }
        Path draft = Files.createTempFile(
                directory,
                ".trueup-",
                ".tmp",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            // Under sudo, the user's file must stay the user's.
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)
                    && !Files.getOwner(path).equals(Files.getOwner(draft))) {
                Files.setOwner(draft, Files.getOwner(path));
            }
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
