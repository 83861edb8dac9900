package dev.trueup.lab;

import java.util.List;
import java.util.stream.Stream;

/** The addresses of the official downloads, each a scheme and a host. */
public record Sites(String binaries, String images, String releases) {
    public static final Sites OFFICIAL =
            new Sites("https://dl.k8s.io", "https://registry.k8s.io", "https://github.com");

    /** Asks with curl, so that the answer holds for the downloads, proxy settings included. */
    boolean areReachable() {
        List<String> curl = List.of("curl", "--fail", "--silent", "--location", "--max-time", "5", "-o", "/dev/null");
        return Stream.of(binaries + "/release/stable.txt", images + "/v2/", releases + "/robots.txt")
                .allMatch(url -> Program.of(curl, url).run().succeeded());
    }
}
