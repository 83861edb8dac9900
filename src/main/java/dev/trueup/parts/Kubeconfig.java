package dev.trueup.parts;

import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Yaml;
import java.nio.charset.StandardCharsets;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * The public half of a kubeconfig that kubeadm or the kubelet wrote.
 *
 * @param endpoint the server's host:port
 * @param embedsClient the client certificate is in the file itself, so it is not the one that the kubelet rotates
 */
public record Kubeconfig(
        String endpoint,
        Optional<X509Certificate> authority,
        Optional<X509Certificate> client,
        boolean hasKey,
        boolean embedsClient) {

    /** Empty if the file is missing or is no kubeconfig. */
    public static Optional<Kubeconfig> at(HostFacts host, String path) {
        return host.text(path).flatMap(text -> parse(text, file -> Certificates.at(host, file)));
    }

    public static Optional<Kubeconfig> parse(String text, Function<String, Optional<X509Certificate>> files) {
        JsonNode tree = Yaml.read(text);
        JsonNode cluster = tree.at("/clusters/0/cluster");
        JsonNode user = tree.at("/users/0/user");
        String server = cluster.path("server").asString("");
        if (!server.startsWith("https://")) {
            return Optional.empty();
        }
        return Optional.of(new Kubeconfig(
                server.substring("https://".length()),
                certificate(cluster, "certificate-authority", files),
                certificate(user, "client-certificate", files),
                user.has("client-key-data") || user.has("client-key"),
                user.has("client-certificate-data")));
    }

    private static Optional<X509Certificate> certificate(
            JsonNode section, String field, Function<String, Optional<X509Certificate>> files) {
        if (!section.has(field + "-data")) {
            return files.apply(section.path(field).asString(""));
        }
        try {
            byte[] pem =
                    Base64.getDecoder().decode(section.path(field + "-data").asString(""));
            return Certificates.parse(new String(pem, StandardCharsets.US_ASCII));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** Why the credentials at a path are of no use in the cluster with this CA. The server is no part of that. */
    public static Optional<String> flaw(HostFacts host, String path, X509Certificate ca) {
        if (!host.has(path)) {
            return Optional.of(path + " is missing");
        }
        return at(host, path)
                .map(config -> config.flaw(ca, host.system().now()))
                .orElse(Optional.of("is damaged"))
                .map(flaw -> path + " " + flaw);
    }

    private Optional<String> flaw(X509Certificate ca, Instant now) {
        if (authority.filter(own -> Certificates.sameAuthority(own, ca)).isEmpty()) {
            return Optional.of("does not trust the cluster's CA");
        }
        if (client.isEmpty() || !hasKey) {
            return Optional.of("has no client certificate and key");
        }
        return Certificates.flaw(client.get(), ca, now).map(flaw -> "has a certificate that " + flaw);
    }

    /** The Node that a kubelet's kubeconfig speaks for. */
    public Optional<String> nodeName() {
        Pattern name = Pattern.compile("CN=system:node:([^,]+)");
        return client.flatMap(certificate -> name.matcher(
                        certificate.getSubjectX500Principal().getName())
                .results()
                .map(match -> match.group(1))
                .findFirst());
    }
}
