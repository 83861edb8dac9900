package dev.trueup.artifacts;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The cache on disk, format 1. Under v1/, files/DIGEST is an artifact, published/KEY is the digest that was published
 * for a URL, and work/ has the locks and unfinished downloads. KEY is the SHA-256 of the URL.
 */
final class CacheDirectory {
    private static final Duration LOCK_POLL = Duration.ofMillis(50);

    // A file lock belongs to the whole process, so its threads take turns here first.
    private static final Map<Path, ReentrantLock> TURNS = new ConcurrentHashMap<>();

    private final Path root;

    CacheDirectory(Map<String, String> environment) {
        String xdg = environment.getOrDefault("XDG_CACHE_HOME", "");
        String home = environment.getOrDefault("HOME", "");
        Path caches = xdg.startsWith("/")
                ? Path.of(xdg)
                : Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".cache");
        this.root = caches.resolve("trueup", "artifacts", "v1");
    }

    Path file(String digest) {
        return root.resolve("files", digest);
    }

    boolean has(String digest) {
        return Files.isRegularFile(file(digest));
    }

    /** Empty if the record is missing or damaged. */
    Optional<String> published(String url) {
        try {
            return Optional.of(Files.readString(root.resolve("published", key(url))))
                    .filter(Checksums::isDigest);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** For the holder of the URL's lock, who thereby overwrites what a killed run left. */
    Path partial(String url) {
        return root.resolve("work", key(url) + ".part");
    }

    void keep(Path partial, String digest) throws IOException {
        moveIntoPlace(partial, file(digest));
    }

    void recordPublished(String url, String digest) throws IOException {
        moveIntoPlace(Files.writeString(partial(url), digest), root.resolve("published", key(url)));
    }

    /** Waits until no other thread or process works on the URL. */
    Closeable lock(String url) throws IOException {
        Path file = Files.createDirectories(root.resolve("work")).toRealPath().resolve(key(url) + ".lock");
        ReentrantLock turn = TURNS.computeIfAbsent(file, _ -> new ReentrantLock());
        turn.lock();
        try {
            FileChannel locked = lockFile(file);
            return () -> {
                try {
                    locked.close();
                } finally {
                    turn.unlock();
                }
            };
        } catch (IOException | RuntimeException e) {
            turn.unlock();
            throw e;
        }
    }

    /** Polls, because the kernel sees a deadlock when two processes each wait for one lock and hold another. */
    private static FileChannel lockFile(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            while (channel.tryLock() == null) {
                Thread.sleep(LOCK_POLL);
            }
            return channel;
        } catch (InterruptedException e) {
            channel.close();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while another trueup downloads it");
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private static void moveIntoPlace(Path from, Path to) throws IOException {
        Files.createDirectories(to.resolveSibling(""));
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    private static String key(String url) {
        return Checksums.sha256(url);
    }
}
