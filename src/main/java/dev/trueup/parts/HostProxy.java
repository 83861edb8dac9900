package dev.trueup.parts;

import dev.trueup.artifacts.NoProxy;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.remote.Script;
import java.net.URI;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The file's proxy, for what trueup itself runs on a host: curl, ctr and the package managers. */
public final class HostProxy {
    /** The reading that lists, as host:port, the proxies to which a host cannot connect. */
    public static final String UNREACHABLE = "proxy-unreachable";

    private final Map<String, String> variables;
    private final NoProxy noProxy;

    private HostProxy(Map<String, String> variables) {
        this.variables = variables;
        this.noProxy = new NoProxy(variables.getOrDefault("no_proxy", ""));
    }

    public static HostProxy of(Situation situation) {
        return new HostProxy(ProxyVariables.of(situation));
    }

    /** A proxy's host:port, which unlike its URL may be shown. */
    public static String address(String url) {
        URI uri = URI.create(url);
        return uri.getHost() + ":" + NoProxy.port(uri);
    }

    /** The proxy's URL, credentials included, for http or https. */
    public Optional<String> url(String scheme) {
        return Optional.ofNullable(variables.get(scheme + "_proxy"));
    }

    /** The host:port of the proxy that a URL goes through; empty if it is reached directly. */
    public Optional<String> via(URI target) {
        return url(target.getScheme()).filter(_ -> !bypasses(target)).map(HostProxy::address);
    }

    /** The same, but only if the host cannot connect to that proxy. */
    public Optional<String> unreachableVia(Host host, URI target) {
        return via(target).filter(host.facts().lines(UNREACHABLE)::contains);
    }

    public boolean bypasses(URI target) {
        return noProxy.covers(target);
    }

    /**
     * Gives a script the proxy's variables.
     *
     * @param targets what it will ask for; those that bypass the proxy are listed by name, since apt and older curls
     *     know no ranges, wildcards or ports
     */
    public Script into(Script script, Collection<URI> targets) {
        if (variables.isEmpty()) {
            return script;
        }
        Stream<String> direct = targets.stream().filter(this::bypasses).map(URI::getHost);
        String list = Stream.concat(Stream.of(noProxy.list().split(",", -1)), direct)
                .distinct()
                .collect(Collectors.joining(","));
        Script proxied =
                script.using(Script.of(HostProxy.class, "proxying")).with("proxy_variables", variables.keySet());
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String name = variable.getKey();
            proxied = proxied.with(name, name.equalsIgnoreCase("no_proxy") ? list : variable.getValue());
        }
        return proxied;
    }
}
