package dev.trueup.artifacts;

import dev.trueup.spec.ProxySpec;
import dev.trueup.spec.Secret;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way out for downloads on the operator's machine. Its own https_proxy, http_proxy and no_proxy, which Java ignores,
 * come first; lower case wins. Where they name no proxy, the cluster file's is used if this machine can reach it.
 */
final class Proxies extends ProxySelector {
    private static final Duration CONNECT_DEADLINE = Duration.ofSeconds(3);

    // Java refuses Basic authentication for an HTTPS tunnel unless this is set before its HTTP classes load.
    static {
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    private final Map<String, String> environment;

    private final ProxySpec hostsProxy;
    private final Map<URI, Boolean> reachable = new ConcurrentHashMap<>();

    Proxies(Map<String, String> environment, ProxySpec hostsProxy) {
        this.environment = environment;
        this.hostsProxy = hostsProxy;
    }

    /** Throws IllegalArgumentException, without the variable's value, if that is no HTTP proxy. */
    Optional<URI> proxyFor(URI target) {
        return own(target).or(() -> fromFile(target).filter(this::isReachable));
    }

    /** Completes a URL in a message. */
    String describeRoute(URI target) {
        return proxyFor(target)
                .map(proxy -> " through the proxy " + proxy.getHost())
                .or(() -> fromFile(target)
                        .map(proxy ->
                                " directly, since the proxy " + proxy.getHost() + " cannot be used from this machine"))
                .orElse("");
    }

    private Optional<URI> own(URI target) {
        return new NoProxy(variable("no_proxy")).covers(target)
                ? Optional.empty()
                : configured(target.getScheme().toLowerCase(Locale.ROOT) + "_proxy");
    }

    private Optional<URI> fromFile(URI target) {
        NoProxy exceptions = new NoProxy(variable("no_proxy") + "," + String.join(",", hostsProxy.noProxy()));
        return (target.getScheme().equalsIgnoreCase("https") ? hostsProxy.https() : hostsProxy.http())
                .filter(_ -> !exceptions.covers(target))
                .flatMap(url -> parse(url.reveal()));
    }

    /** An operator's machine is often outside the hosts' network. Java cannot speak TLS to a proxy. */
    private boolean isReachable(URI proxy) {
        return proxy.getScheme().equals("http")
                && reachable.computeIfAbsent(proxy, _ -> {
                    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
                        socket.connect(new InetSocketAddress(proxy.getHost(), NoProxy.port(proxy)), (int)
                                CONNECT_DEADLINE.toMillis());
                        return true;
                    } catch (IOException e) {
                        return false;
                    }
                });
    }

    @Override
    public List<Proxy> select(URI target) {
        return List.of(proxyFor(target)
                .map(proxy -> new Proxy(
                        Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), NoProxy.port(proxy))))
                .orElse(Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException failure) {
        // There is no second proxy to prefer; the caller gets the failure.
    }

    /** Present if a proxy's URL holds credentials. They go to that proxy only. */
    Optional<Authenticator> authenticator() {
        Stream<String> inFile = Stream.concat(hostsProxy.http().stream(), hostsProxy.https().stream())
                .map(Secret::reveal);
        if (Stream.concat(Stream.of(variable("https_proxy"), variable("http_proxy")), inFile)
                .noneMatch(url -> url.contains("@"))) {
            return Optional.empty();
        }
        return Optional.of(new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() != RequestorType.PROXY
                        ? null
                        : parse(getRequestingURL().toString())
                                .flatMap(Proxies.this::proxyFor)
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
}
