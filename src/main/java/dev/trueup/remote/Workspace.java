package dev.trueup.remote;

import dev.trueup.remote.RemoteException.Kind;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A private folder for the control sockets and the askpass program, and a process that clears up after trueup. */
final class Workspace implements AutoCloseable {
    private static final String PREFIX = "trueup-ssh-";
    private static final Pattern FOLDER = Pattern.compile(PREFIX + "(\\d{1,9})-\\d+");
    // A socket's path has 103 bytes at most: 40 go to the folder, 5 to the socket and 17 to ssh's temporary suffix.
    private static final Pattern USABLE_PARENT = Pattern.compile("/[\\w/.-]{1,39}");

    private final Path folder;
    private final Child janitor;
    private final Set<Child> masters = new HashSet<>();
    private int sockets;
    private boolean closed;

    Workspace() {
        this(Stream.of(
                        System.getenv("XDG_RUNTIME_DIR"),
                        System.getenv("TMPDIR"),
                        "/tmp",
                        System.getProperty("user.home"))
                .filter(Objects::nonNull)
                .toList());
    }

    Workspace(List<String> parents) {
        folder = parents.stream()
                .filter(USABLE_PARENT.asMatchPredicate())
                .flatMap(parent -> create(Path.of(parent)).stream())
                .findFirst()
                .orElseThrow(() -> new RemoteException(
                        Kind.CONFIGURATION,
                        "no folder for SSH's sockets: set TMPDIR to a short path that is writable and not noexec"));
        String script = Resources.text(Workspace.class, "janitor.sh");
        janitor = new Child(List.of("/bin/sh", "-c", script, "janitor", folder.toString()), Map.of());
    }

    Path askpass() {
        return folder.resolve("askpass");
    }

    synchronized Path newSocket() {
        return folder.resolve(Integer.toString(sockets++, Character.MAX_RADIX));
    }

    /** Starts a process that must not outlive this workspace. */
    synchronized Child startMaster(List<String> command, Map<String, String> environment) {
        if (closed) {
            throw new RemoteException(Kind.CONFIGURATION, "the connections are closed");
        }
        Child master = new Child(command, environment);
        masters.add(master);
        tellJanitor();
        master.onExit(() -> forget(master));
        return master;
    }

    private synchronized void forget(Child master) {
        masters.remove(master);
        tellJanitor();
    }

    private void tellJanitor() {
        janitor.send(
                masters.stream().map(master -> Long.toString(master.pid())).collect(Collectors.joining(" ", "", "\n")));
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        janitor.closeInput();
        janitor.await(Deadline.after(Duration.ofSeconds(5)));
    }

    private static Optional<Path> create(Path parent) {
        try {
            Path folder = Files.createTempDirectory(
                    parent, PREFIX + ProcessHandle.current().pid() + "-");
            Path askpass = Files.writeString(folder.resolve("askpass"), Resources.text(Workspace.class, "askpass.sh"));
            Files.setPosixFilePermissions(askpass, PosixFilePermissions.fromString("rwx------"));
            if (!Files.isExecutable(askpass)) {
                delete(folder);
                return Optional.empty();
            }
            sweep(parent, folder);
            return Optional.of(folder);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Removes the folders of runs that were killed together with their janitor. */
    private static void sweep(Path parent, Path own) {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path folder : folders) {
                Matcher name = FOLDER.matcher(folder.getFileName().toString());
                if (name.matches()
                        && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
                        && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                        && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                    delete(folder);
                }
            }
        } catch (IOException _) {
            // Another run is sweeping too.
        }
    }

    private static void delete(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
