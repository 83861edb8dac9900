package dev.trueup.artifacts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ProxySpec;
import dev.trueup.spec.Secret;
import dev.trueup.spec.Specs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactCacheTest {
    private static final String KUBELET = "/release/v1.33.4/bin/linux/amd64/kubelet";
    private static final String CONTENT = "abc";
    private static final String DIGEST = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    private static final String OTHER_DIGEST = "0".repeat(64);

    @TempDir
    Path dir;

    private Mirror mirror;

    /** Fetches the URL in a process of its own. */
    static final class OtherProcess {
        public static void main(String[] args) {
            new ArtifactCache(Map.of("XDG_CACHE_HOME", args[0])).fetch(kubeletAt(args[1], Optional.empty()));
        }
    }

    @BeforeEach
    void startMirror() throws IOException {
        mirror = new Mirror();
        mirror.serve(KUBELET, CONTENT);
        mirror.serve(KUBELET + ".sha256", DIGEST);
    }

    @AfterEach
    void stopMirror() {
        mirror.close();
    }

    @Test
    void fetchesEveryArtifactFromTheOfficialLayout() {
        String containerd = "/containerd/containerd/releases/download/v2.1.4/containerd-2.1.4-linux-arm64.tar.gz";
        String runc = "/opencontainers/runc/releases/download/v1.3.0/";
        String cni = "/containernetworking/plugins/releases/download/v1.7.1/cni-plugins-linux-arm64-v1.7.1.tgz";
        List.of(containerd, runc + "runc.arm64", cni).forEach(path -> mirror.serve(path, CONTENT));
        mirror.serve(containerd + ".sha256sum", DIGEST + "  containerd-2.1.4-linux-arm64.tar.gz\n");
        mirror.serve(cni + ".sha256", DIGEST.toUpperCase(Locale.ROOT) + " *./dist/renamed.tgz\r\n");
        mirror.serve(runc + "runc.sha256sum", """
                -----BEGIN PGP SIGNED MESSAGE-----
                Hash: SHA256

                %s  runc.amd64
                %s  runc.arm64
                %s  runc.arm64.asc
                -----BEGIN PGP SIGNATURE-----

                bm90IGEgc2lnbmF0dXJl
                -----END PGP SIGNATURE-----
                """.formatted(OTHER_DIGEST, DIGEST, OTHER_DIGEST));
        ClusterSpec spec =
                Specs.parse("{name: a, kubernetes: 1.33.4, hosts: {name: a, address: a, roles: control-plane}}");

        for (Artifact official : List.of(
                Artifact.kubernetes(spec, "kubelet", "amd64"),
                Artifact.containerd(spec.artifacts(), "2.1.4", "arm64"),
                Artifact.runc(spec.artifacts(), "1.3.0", "arm64"),
                Artifact.cniPlugins(spec.artifacts(), "1.7.1", "arm64"))) {
            String location = mirror.url() + URI.create(official.location()).getPath();
            var mirrored =
                    new Artifact(official.name(), official.version(), official.arch(), location, Optional.empty());
            var verified = cache().fetch(mirrored);
            assertThat(verified.sha256()).isEqualTo(DIGEST);
            assertThat(verified.file()).hasContent(CONTENT).startsWith(dir.resolve("trueup/artifacts/v1"));
            assertThat(mirror.requests()).contains("GET " + URI.create(location).getPath());
        }
    }

    @Test
    void manyThreadsAndProcessesDownloadOnce() throws Exception {
        mirror.handle(KUBELET, after(Duration.ofSeconds(1), Mirror.content(CONTENT)));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var other = new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                dir.toString(),
                kubelet().location());
        List<Process> processes = List.of(other.start(), other.start());
        List<ArtifactCache> caches = List.of(cache(), cache());
        List<Callable<String>> fetches = IntStream.range(0, 20)
                .<Callable<String>>mapToObj(
                        i -> () -> caches.get(i % 2).fetch(kubelet()).sha256())
                .toList();

        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.invokeAll(fetches)).extracting(Future::resultNow).containsOnly(DIGEST);
        }
        for (Process process : processes) {
            assertThat(process.waitFor()).isZero();
        }
        assertThat(mirror.requests()).containsOnlyOnce("GET " + KUBELET);
    }

    @Test
    void aCachedArtifactNeedsNoNetwork() {
        Artifact kubelet = kubelet();
        cache().fetch(kubelet);
        mirror.close();

        cache().check(kubelet);
        assertThat(cache().fetch(kubelet).file()).hasContent(CONTENT);
    }

    @Test
    void aDamagedCopyIsFetchedAgain() throws IOException {
        Files.writeString(cache().fetch(kubelet()).file(), "rot");

        assertThat(cache().fetch(kubelet()).file()).hasContent(CONTENT);
    }

    @Test
    void aMismatchIsRefusedAndLeavesNothing() throws IOException {
        mirror.serve(KUBELET, "tampered");

        assertRefused(kubelet(), "kubelet 1.33.4 (amd64)", "checksum mismatch", DIGEST);
        try (Stream<Path> files = Files.walk(dir)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allMatch(file -> file.toString().endsWith(".lock"));
        }
    }

    @Test
    void aPinnedDigestWinsOverThePublishedAndTheCached() {
        cache().fetch(kubelet());

        assertRefused(
                kubeletAt(kubelet().location(), Optional.of(OTHER_DIGEST)), "artifacts.checksums.kubelet-1.33.4-amd64");
    }

    @Test
    void aUrlNeedsAPinnedOrPublishedDigest() {
        mirror.handle(KUBELET + ".sha256", Mirror.status(404));
        assertRefused(kubelet(), "no checksum", "artifacts.checksums.kubelet-1.33.4-amd64");
        assertThatThrownBy(() -> cache().check(kubelet())).hasMessageContaining("no checksum");

        mirror.serve(KUBELET + ".sha256", "<html>Please sign in</html>");
        assertRefused(kubelet(), "holds no SHA-256 digest");

        assertThat(cache().fetch(kubeletAt(kubelet().location(), Optional.of(DIGEST)))
                        .file())
                .hasContent(CONTENT);
    }

    @Test
    void checkDownloadsNoArtifactAndNamesAMissingOne() {
        cache().check(kubelet());
        assertThat(mirror.requests()).containsExactly("HEAD " + KUBELET, "GET " + KUBELET + ".sha256");

        assertThatThrownBy(() -> cache().check(kubeletAt(mirror.url() + "/gone", Optional.empty())))
                .isInstanceOf(ArtifactException.class)
                .hasMessageContaining("/gone answered HTTP 404");
    }

    @Test
    void followsRedirects() {
        mirror.serve("/cdn/blob", CONTENT);
        mirror.handle(KUBELET, exchange -> {
            exchange.getResponseHeaders().add("Location", "/cdn/blob");
            exchange.sendResponseHeaders(302, -1);
        });

        cache().check(kubelet());
        assertThat(cache().fetch(kubelet()).file()).hasContent(CONTENT);
    }

    @Test
    void givesUpOnSilenceBeforeOrWithinTheBody() {
        var impatient = new ArtifactCache(Map.of("HOME", dir.toString()), ProxySpec.NONE, Duration.ofSeconds(1));
        Artifact pinned = kubeletAt(kubelet().location(), Optional.of(DIGEST));
        HttpHandler silence = after(Duration.ofMinutes(5), _ -> {});

        mirror.handle(KUBELET, silence);
        assertThatThrownBy(() -> impatient.fetch(pinned)).hasMessageContaining("no answer in time");

        mirror.handle(KUBELET, exchange -> {
            exchange.sendResponseHeaders(200, 3);
            exchange.getResponseBody().write('a');
            exchange.getResponseBody().flush();
            silence.handle(exchange);
        });
        assertThatThrownBy(() -> impatient.fetch(pinned)).hasMessageContaining("stalled");
    }

    @Test
    void aDeadServerIsNamed() {
        Artifact kubelet = kubelet();
        mirror.close();

        assertRefused(kubelet, kubelet.location(), "cannot connect");
    }

    @Test
    void usesTheOperatorsProxyWithItsCredentials() {
        String login = "Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(StandardCharsets.UTF_8));
        mirror.handle(KUBELET, exchange -> {
            boolean known = login.equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
            exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"proxy\"");
            (known ? Mirror.content(CONTENT) : Mirror.status(407)).handle(exchange);
        });
        var proxied = new ArtifactCache(
                Map.of("HOME", dir.toString(), "http_proxy", mirror.url().replace("//", "//me:p%40ss@")));

        // A name under .localhost stays on this machine even if the proxy were ignored.
        Artifact behindProxy =
                kubeletAt("http://mirror.localhost:" + URI.create(mirror.url()).getPort() + KUBELET, Optional.empty());
        assertThat(proxied.fetch(behindProxy).file()).hasContent(CONTENT).startsWith(dir.resolve(".cache/trueup"));
    }

    @Test
    void usesTheFilesProxyWithItsCredentials() {
        String login = "Basic " + Base64.getEncoder().encodeToString("file:p@ss".getBytes(StandardCharsets.UTF_8));
        mirror.handle(KUBELET, exchange -> {
            boolean known = login.equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
            exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"proxy\"");
            (known ? Mirror.content(CONTENT) : Mirror.status(407)).handle(exchange);
        });
        var proxy = new ProxySpec(
                Optional.of(new Secret(mirror.url().replace("//", "//file:p%40ss@"))), Optional.empty(), List.of());
        Artifact behindProxy =
                kubeletAt("http://mirror.localhost:" + URI.create(mirror.url()).getPort() + KUBELET, Optional.empty());

        assertThat(new ArtifactCache(Map.of("HOME", dir.toString()), proxy)
                        .fetch(behindProxy)
                        .file())
                .hasContent(CONTENT);
    }

    @Test
    void aProxyThatRefusesTheTunnelIsNamed() throws IOException {
        try (var proxy = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
                var thread = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<String> request = thread.submit(() -> {
                try (Socket client = proxy.accept()) {
                    var lines =
                            new BufferedReader(new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8));
                    List<String> head =
                            lines.lines().takeWhile(line -> !line.isEmpty()).toList();
                    client.getOutputStream()
                            .write("HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n".getBytes(StandardCharsets.UTF_8));
                    return head.getFirst();
                }
            });
            var proxied = new ArtifactCache(
                    Map.of("HOME", dir.toString(), "https_proxy", "127.0.0.1:" + proxy.getLocalPort()));
            String url = "https://mirror.localhost:" + proxy.getLocalPort() + KUBELET;

            assertThatThrownBy(() -> proxied.check(kubeletAt(url, Optional.empty())))
                    .isInstanceOf(ArtifactException.class)
                    .hasMessageContainingAll("through the proxy 127.0.0.1", "407");
            assertThat(request).succeedsWithin(Duration.ofMinutes(1)).asString().startsWith("CONNECT mirror.localhost");
        }
    }

    @Test
    void aLocalFileIsVerifiedAgainstWhatThereIs() throws IOException {
        Path file = dir.resolve("kubelet");
        Artifact local = kubeletAt(file.toString(), Optional.empty());
        assertRefused(local, file + " does not exist");

        Files.writeString(file, CONTENT);
        assertThat(cache().fetch(local)).isEqualTo(new ArtifactStore.Verified(file, DIGEST));

        Files.writeString(dir.resolve("kubelet.sha256"), OTHER_DIGEST);
        assertThatThrownBy(() -> cache().check(local)).hasMessageContaining("checksum mismatch");
        assertThat(cache().fetch(kubeletAt(file.toString(), Optional.of(DIGEST)))
                        .sha256())
                .isEqualTo(DIGEST);
    }

    @Test
    void aLocalFileIsHashedOncePerRun() throws IOException {
        Path file = Files.writeString(dir.resolve("kubelet"), CONTENT);
        Artifact local = kubeletAt(file.toString(), Optional.empty());
        ArtifactCache cache = cache();
        cache.fetch(local);
        Files.writeString(file, "changed");

        assertThat(cache.fetch(local).sha256()).isEqualTo(DIGEST);
    }

    private void assertRefused(Artifact artifact, String... words) {
        assertThatThrownBy(() -> cache().fetch(artifact))
                .isInstanceOf(ArtifactException.class)
                .hasMessageContainingAll(words);
    }

    private ArtifactCache cache() {
        return new ArtifactCache(Map.of("XDG_CACHE_HOME", dir.toString()));
    }

    private Artifact kubelet() {
        return kubeletAt(mirror.url() + KUBELET, Optional.empty());
    }

    private static Artifact kubeletAt(String location, Optional<String> pinned) {
        return new Artifact("kubelet", "1.33.4", "amd64", location, pinned);
    }

    private static HttpHandler after(Duration delay, HttpHandler handler) {
        return exchange -> {
            try {
                Thread.sleep(delay);
                handler.handle(exchange);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        };
    }
}
