package dev.trueup.parts.host;

import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;

/** Where a host's package manager downloads from. Known only while the file has a proxy. */
final class PackageSources {
    private PackageSources() {}

    /** The package manager goes through the proxy that the file names, or through none. */
    static Milestone routed(Host host) {
        return new Milestone("package proxy", host.target());
    }

    /** Each is a scheme, a host and perhaps a port. */
    static List<URI> of(Host host) {
        return host.facts().lines("package-source").stream()
                .filter(line -> line.matches("https?://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+])(:\\d{1,5})?"))
                .flatMap(line -> parse(line).stream())
                .toList();
    }

    private static Optional<URI> parse(String url) {
        try {
            return Optional.of(new URI(url).parseServerAuthority());
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }
}
