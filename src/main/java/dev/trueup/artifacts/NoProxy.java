package dev.trueup.artifacts;

import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** A no_proxy list: names with their subdomains, addresses and ranges, each with or without a port. */
public record NoProxy(String list) {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

    /** Whether a URL is reached directly. Loopback always is. */
    public boolean covers(URI target) {
        String host = Objects.requireNonNullElse(target.getHost(), "").toLowerCase(Locale.ROOT);
        return LOOPBACK.matcher(host).matches()
                || Arrays.stream(list.toLowerCase(Locale.ROOT).split("[,\\s]+"))
                        .anyMatch(entry -> covers(entry, host, port(target)));
    }

    /** A URL's port, or its scheme's. */
    public static int port(URI uri) {
        if (uri.getPort() >= 0) {
            return uri.getPort();
        }
        return uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }

    private static boolean covers(String entry, String host, int port) {
        String address = host.replaceAll("[\\[\\]]", "");
        if (entry.contains("/")) {
            return Names.isAddress(address)
                    && Cidr.parse(entry)
                            .filter(range -> range.contains(address))
                            .isPresent();
        }
        String domain = entry.replaceFirst(":" + port + "$", "").replaceFirst("^\\*?\\.", "");
        return entry.equals("*")
                || entry.equals(address)
                || (!domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain)));
    }
}
