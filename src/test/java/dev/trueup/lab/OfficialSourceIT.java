package dev.trueup.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.trueup.spec.ContainerdSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The download of official releases, against a stand-in for the three sites on loopback. */
class OfficialSourceIT {
    /** Apart from the real cache, which must never hold stand-ins, and fixed, so that a killed run is cleared. */
    private static final Path DIRECTORY = Path.of("/var/tmp/trueup-official-source-it");

    private static final String DOCKER = "application/vnd.docker.";
    private static final String BINARIES = "/release/v1.33.4/bin/linux/" + Machine.arch() + "/";

    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private HttpServer server;
    private LabSettings settings;
    private Lab lab;

    @BeforeEach
    void startSites() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        String site = "http://127.0.0.1:" + server.getAddress().getPort();
        settings = new LabSettings(DIRECTORY, Optional.empty(), new Sites(site, site, site), System.err::println);
        lab = new Lab(settings, "official");
        removeLab();
    }

    @AfterEach
    void stopSites() {
        server.stop(0);
        removeLab();
        assertThat(DIRECTORY).doesNotExist();
    }

    @Test
    void reachableSitesAreMirroredAndADamagedDownloadIsRefusedAndRedone() throws Exception {
        assertThat(settings.sites().areReachable()).isFalse();
        Stream.of("/release/stable.txt", "/v2/", "/robots.txt").forEach(path -> put(path, "{}"));
        String kubeadm = "#!/bin/sh\necho registry.k8s.io/coredns/coredns:v1.12.0\n";
        for (String program : List.of("kubeadm", "kubelet", "kubectl")) {
            putWithChecksum(BINARIES + program, BINARIES + program + ".sha256", kubeadm);
        }
        String manifest = putImage("coredns/coredns", "v1.12.0");
        putImage("etcd", Lab.ETCD_TAG);

        put(BINARIES + "kubelet", "damaged");
        assertThatThrownBy(() -> lab.start(Lab.DEFAULT_KUBERNETES))
                .hasMessageContaining("kubelet does not match its published checksum");
        put(BINARIES + "kubelet", kubeadm);
        lab.start(Lab.DEFAULT_KUBERNETES);

        assertThat(fetch(Lab.MIRROR + BINARIES + "kubelet")).isEqualTo(kubeadm);
        assertThat(fetch(Lab.REGISTRY + "/v2/coredns/manifests/v1.12.0")).isEqualTo(manifest);
        assertThat(fetch(Lab.REGISTRY + "/v2/etcd/tags/list")).contains(Lab.ETCD_TAG);

        String arch = Machine.arch();
        String containerd = "/containerd/containerd/releases/download/v%s/containerd-%1$s-linux-%s.tar.gz"
                .formatted(ContainerdSpec.DEFAULT_VERSION, arch);
        String runc = "/opencontainers/runc/releases/download/v" + ContainerdSpec.DEFAULT_RUNC_VERSION + "/runc.";
        String cni = "/containernetworking/plugins/releases/download/v%s/cni-plugins-linux-%s-v%1$s.tgz"
                .formatted(ContainerdSpec.DEFAULT_CNI_PLUGINS_VERSION, arch);
        putWithChecksum(containerd, containerd + ".sha256sum", "containerd");
        putWithChecksum(runc + arch, runc + "sha256sum", "runc");
        putWithChecksum(cni, cni + ".sha256", "plugins");
        lab.supplies().provideRuntime();

        assertThat(Stream.of(containerd, runc + arch, cni).map(path -> fetch(Lab.MIRROR + path)))
                .containsExactly("containerd", "runc", "plugins");
    }

    /** An image with a gzipped layer behind a manifest list, as registry.k8s.io has them. Returns its manifest. */
    private String putImage(String name, String tag) throws Exception {
        var layer = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(layer)) {
            gzip.write(new byte[1024]);
        }
        String config =
                "{\"os\":\"linux\",\"architecture\":\"%s\",\"rootfs\":{\"type\":\"layers\",\"diff_ids\":[\"sha256:%s\"]}}"
                        .formatted(Machine.arch(), sha256(new byte[1024]));
        String blobs = "/v2/" + name + "/blobs/";
        String manifests = "/v2/" + name + "/manifests/";
        String manifest =
                "{\"schemaVersion\":2,\"mediaType\":\"%sdistribution.manifest.v2+json\",\"config\":{%s},\"layers\":[{%s}]}"
                        .formatted(
                                DOCKER,
                                putBlob(blobs, "container.image.v1+json", bytes(config)),
                                putBlob(blobs, "image.rootfs.diff.tar.gzip", layer.toByteArray()));
        put(
                manifests + tag,
                "{\"schemaVersion\":2,\"mediaType\":\"%sdistribution.manifest.list.v2+json\",\"manifests\":[{%s,\"platform\":%s}]}"
                        .formatted(
                                DOCKER, putBlob(manifests, "distribution.manifest.v2+json", bytes(manifest)), config));
        return manifest;
    }

    /** Returns the members of the content's descriptor. */
    private String putBlob(String directory, String type, byte[] content) throws GeneralSecurityException {
        String digest = "sha256:" + sha256(content);
        files.put(directory + digest, content);
        return "\"mediaType\":\"%s\",\"digest\":\"%s\",\"size\":%d".formatted(DOCKER + type, digest, content.length);
    }

    private void putWithChecksum(String path, String checksumPath, String content) throws GeneralSecurityException {
        put(path, content);
        put(checksumPath, sha256(bytes(content)));
    }

    private void put(String path, String content) {
        files.put(path, bytes(content));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            byte[] content = files.get(path);
            if (content == null) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            if (path.contains("/manifests/")) {
                exchange.getResponseHeaders()
                        .set(
                                "Content-Type",
                                JsonMapper.shared()
                                        .readTree(content)
                                        .path("mediaType")
                                        .asString());
            }
            exchange.sendResponseHeaders(200, content.length);
            exchange.getResponseBody().write(content);
        }
    }

    private String fetch(String address) {
        String accept = "Accept: " + DOCKER + "distribution.manifest.v2+json";
        return Program.of(lab.networkPrefix(), "curl", "-fsS", "--noproxy", "*", "-H", accept, "http://" + address)
                .run()
                .orFail("fetch " + address);
    }

    private void removeLab() {
        lab.down();
        Labs.removeCache(settings);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String sha256(byte[] content) throws GeneralSecurityException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    }
}
