package dev.trueup.spec;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The hosts' way out. The URLs may hold credentials.
 *
 * @param noProxy the user's own exceptions, to which trueup adds the cluster's
 */
public record ProxySpec(Optional<Secret> http, Optional<Secret> https, List<String> noProxy) {
    public static final ProxySpec NONE = new ProxySpec(Optional.empty(), Optional.empty(), List.of());

    private static final Pattern PASSWORD = Pattern.compile("://[^:/]*:(.+)@");

    public ProxySpec {
        noProxy = List.copyOf(noProxy);
    }

    public boolean isSet() {
        return http.isPresent() || https.isPresent();
    }

    Stream<Secret> passwords() {
        return Stream.concat(http.stream(), https.stream())
                .flatMap(url -> PASSWORD.matcher(url.reveal()).results())
                .map(match -> new Secret(match.group(1)));
    }

    /** Whether an environment variable is one that these settings make, in any letter case. */
    public static boolean isVariable(String name) {
        return name.matches("(?i)(https?|no)_proxy");
    }
}
