package dev.trueup.artifacts;

import dev.trueup.release.KubernetesVersion;
import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ProxySpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;

/** The store on the operator's machine: local files are verified where they are, and URLs through a cache. */
public final class ArtifactCache implements ArtifactStore {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int LONGEST_VERSION = 64;

    private final CacheDirectory cache;
    private final Downloader downloader;
    private final Map<Artifact, CompletableFuture<Verified>> fetched = new ConcurrentHashMap<>();
    private final Map<Artifact, CompletableFuture<Boolean>> checked = new ConcurrentHashMap<>();

    /** The environment gives the cache's place (XDG_CACHE_HOME, HOME) and the proxy. Touches nothing yet. */
    public ArtifactCache(Map<String, String> environment) {
        this(environment, ProxySpec.NONE);
    }

    /** The same, with the cluster file's proxy for where the environment names none. */
    public ArtifactCache(Map<String, String> environment, ProxySpec hostsProxy) {
        this(environment, hostsProxy, PATIENCE);
    }

    ArtifactCache(Map<String, String> environment, ProxySpec hostsProxy, Duration patience) {
        this.cache = new CacheDirectory(environment);
        this.downloader = new Downloader(new Proxies(environment, hostsProxy), patience);
    }

    @Override
    public void check(Artifact artifact) {
        once(checked, artifact, () -> {
            if (artifact.isLocal()) {
                // Found now, a damaged file stops the run before its first change.
                if (localDigest(artifact).isPresent()) {
                    fetch(artifact);
                }
            } else if (knownDigest(artifact).filter(cache::has).isEmpty()) {
                downloader.probe(artifact.location());
                remoteDigest(artifact);
            }
            return true;
        });
    }

    @Override
    public Verified fetch(Artifact artifact) {
        return once(fetched, artifact, () -> artifact.isLocal() ? verifyLocal(artifact) : fetchRemote(artifact));
    }

    /** The official layout has a file stable-1.N.txt beside the releases' folders. */
    @Override
    public KubernetesVersion newestPatch(ArtifactsSpec sources, int minor) {
        String location = sources.kubernetes().replaceFirst("[^/]*\\{version}.*", "") + "stable-1." + minor + ".txt";
        try (InputStream in =
                location.startsWith("/") ? Files.newInputStream(Path.of(location)) : downloader.open(location)) {
            return KubernetesVersion.parse(new String(in.readNBytes(LONGEST_VERSION), StandardCharsets.UTF_8))
                    .filter(version -> version.major() == 1 && version.minor() == minor)
                    .orElseThrow(() -> new ArtifactException(location + " names no release of 1." + minor));
        } catch (IOException | InvalidPathException e) {
            throw new ArtifactException(Causes.describe(e));
        }
    }

    private interface Work<T> {
        T run() throws IOException;
    }

    /** Threads that ask together share one outcome. Only a success is kept for those that ask later. */
    private static <T> T once(Map<Artifact, CompletableFuture<T>> outcomes, Artifact artifact, Work<T> work) {
        var own = new CompletableFuture<T>();
        CompletableFuture<T> earlier = outcomes.putIfAbsent(artifact, own);
        if (earlier == null) {
            try {
                own.complete(work.run());
            } catch (IOException | RuntimeException | Error failure) {
                outcomes.remove(artifact);
                own.completeExceptionally(failure);
            }
        }
        try {
            return (earlier == null ? own : earlier).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException || e.getCause() instanceof InvalidPathException) {
                throw new ArtifactException("%s %s (%s): %s"
                        .formatted(
                                artifact.name(), artifact.version(), artifact.arch(), Causes.describe(e.getCause())));
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static Verified verifyLocal(Artifact artifact) throws IOException {
        Optional<String> expected = localDigest(artifact);
        Path file = Path.of(artifact.location());
        String actual = Checksums.sha256(file);
        requireMatch(artifact, expected.orElse(actual), actual);
        return new Verified(file, actual);
    }

    /** What a local file must hash to, if anything says so. Fails if the file cannot be read. */
    private static Optional<String> localDigest(Artifact artifact) throws IOException {
        Path file = Path.of(artifact.location());
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new IOException(file + (Files.exists(file) ? " is not a readable file" : " does not exist"));
        }
        Path sidecar = Path.of(artifact.checksumLocation());
        if (artifact.pinnedSha256().isPresent() || !Files.exists(sidecar)) {
            return artifact.pinnedSha256();
        }
        try (InputStream in = Files.newInputStream(sidecar)) {
            return Optional.of(Checksums.digestOf(artifact, in));
        }
    }

    private Verified fetchRemote(Artifact artifact) throws IOException {
        // The first look takes no lock, so that a read-only cache works.
        Optional<Verified> cached = cached(artifact);
        if (cached.isPresent()) {
            return cached.get();
        }
        try (var _ = cache.lock(artifact.location())) {
            cached = cached(artifact);
            return cached.isPresent() ? cached.get() : download(artifact);
        }
    }

    private Optional<Verified> cached(Artifact artifact) throws IOException {
        Optional<String> digest = knownDigest(artifact).filter(cache::has);
        if (digest.isPresent() && Checksums.sha256(cache.file(digest.get())).equals(digest.get())) {
            return Optional.of(new Verified(cache.file(digest.get()), digest.get()));
        }
        return Optional.empty();
    }

    private Verified download(Artifact artifact) throws IOException {
        String expected = remoteDigest(artifact);
        Path partial = cache.partial(artifact.location());
        try {
            try (InputStream body = downloader.open(artifact.location())) {
                Files.copy(body, partial, StandardCopyOption.REPLACE_EXISTING);
            }
            requireMatch(artifact, expected, Checksums.sha256(partial));
            cache.keep(partial, expected);
            if (artifact.pinnedSha256().isEmpty()) {
                cache.recordPublished(artifact.location(), expected);
            }
            return new Verified(cache.file(expected), expected);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** The digest that is known without the network. */
    private Optional<String> knownDigest(Artifact artifact) {
        return artifact.pinnedSha256().or(() -> cache.published(artifact.location()));
    }

    private String remoteDigest(Artifact artifact) throws IOException {
        if (artifact.pinnedSha256().isPresent()) {
            return artifact.pinnedSha256().get();
        }
        try (InputStream body = downloader.open(artifact.checksumLocation())) {
            return Checksums.digestOf(artifact, body);
        } catch (Downloader.Refusal noChecksum) {
            // A mistyped version lacks both files, and then the artifact is the better one to name.
            downloader.probe(artifact.location());
            throw new IOException(
                    "no checksum to verify it with: %s; publish that file, or set artifacts.checksums.%s"
                            .formatted(noChecksum.getMessage(), artifact.checksumKey()),
                    noChecksum);
        }
    }

    private static void requireMatch(Artifact artifact, String expected, String actual) throws IOException {
        if (!expected.equals(actual)) {
            String source = artifact.pinnedSha256().isPresent()
                    ? "artifacts.checksums." + artifact.checksumKey()
                    : artifact.checksumLocation();
            throw new IOException("checksum mismatch: %s has SHA-256 %s, but %s says %s"
                    .formatted(artifact.location(), actual, source, expected));
        }
    }
}
