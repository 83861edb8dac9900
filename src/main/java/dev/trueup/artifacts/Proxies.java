package dev.trueup.artifacts;

import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operator's https_proxy, http_proxy and no_proxy, which Java ignores. Lower case wins; loopback is direct. */
final class Proxies extends ProxySelector {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

    // Java refuses Basic authentication for an HTTPS tunnel unless this is set before its HTTP classes load.
    static {
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Throws IllegalArgumentException, without the variable's value, if that is no HTTP proxy. */
    Optional<URI> proxyFor(URI target) {
        String host = Objects.requireNonNullElse(target.getHost(), "").toLowerCase(Locale.ROOT);
        boolean direct = LOOPBACK.matcher(host).matches()
                || Arrays.stream(variable("no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+"))
                        .anyMatch(entry -> covers(entry, host, port(target)));
        return direct ? Optional.empty() : configured(target.getScheme().toLowerCase(Locale.ROOT) + "_proxy");
    }

    @Override
    public List<Proxy> select(URI target) {
        return List.of(proxyFor(target)
                .map(proxy ->
                        new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), port(proxy))))
                .orElse(Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException failure) {
        // There is no second proxy to prefer; the caller gets the failure.
    }

    /** Present if a proxy's URL holds credentials. They go to that proxy only. */
    Optional<Authenticator> authenticator() {
        if (!variable("https_proxy").contains("@") && !variable("http_proxy").contains("@")) {
            return Optional.empty();
        }
        return Optional.of(new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() != RequestorType.PROXY
                        ? null
                        : configured(getRequestingURL().getProtocol() + "_proxy")
                                .map(URI::getUserInfo)
                                .map(Proxies::credentials)
                                .orElse(null);
            }
        });
    }

    private static PasswordAuthentication credentials(String userInfo) {
        String[] parts = userInfo.split(":", 2);
        return new PasswordAuthentication(parts[0], (parts.length > 1 ? parts[1] : "").toCharArray());
    }

    private Optional<URI> configured(String name) {
        String value = variable(name);
        if (value.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(parse(value.contains("://") ? value : "http://" + value)
                .filter(proxy -> proxy.getScheme() != null && proxy.getScheme().equalsIgnoreCase("http"))
                .filter(proxy -> proxy.getHost() != null)
                .orElseThrow(() -> new IllegalArgumentException(name + " must be http://[USER:PASSWORD@]HOST[:PORT]")));
    }

    private static Optional<URI> parse(String url) {
        try {
            return Optional.of(new URI(url));
        } catch (URISyntaxException quotesThePassword) {
            return Optional.empty();
        }
    }

    private String variable(String name) {
        String lower = environment.getOrDefault(name, "");
        return (lower.isBlank() ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "") : lower).strip();
    }

    private static boolean covers(String entry, String host, int port) {
        if (entry.contains("/")) {
            return Names.isIpv4(host)
                    && Cidr.parse(entry).filter(range -> range.contains(host)).isPresent();
        }
        String domain = entry.replaceFirst(":" + port + "$", "").replaceFirst("^\\*?\\.", "");
        return entry.equals("*") || (!domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain)));
    }

    private static int port(URI uri) {
        if (uri.getPort() >= 0) {
            return uri.getPort();
        }
        return uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }
}
