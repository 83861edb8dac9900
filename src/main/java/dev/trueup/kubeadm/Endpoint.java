package dev.trueup.kubeadm;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.EndpointSpec;
import dev.trueup.spec.Names;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The name by which nodes find the API. It is in every certificate and kubeconfig from the first install on, so that
 * what it resolves to can change later.
 */
public final class Endpoint {
    private static final Pattern STABLE = Pattern.compile("api\\.([^.]+)\\.trueup\\.internal");

    private Endpoint() {}

    public static String stableName(ClusterSpec spec) {
        return "api." + spec.name() + ".trueup.internal";
    }

    public static String stable(ClusterSpec spec) {
        return stableName(spec) + ":" + Layout.API_PORT;
    }

    /** The host:port that the file names, or else the stable one. */
    public static String ofFile(ClusterSpec spec) {
        EndpointSpec endpoint = spec.endpoint();
        return endpoint.host()
                .map(host -> Names.inUrl(host) + ":" + endpoint.port().orElse(Layout.API_PORT))
                .orElse(stable(spec));
    }

    /**
     * What the API server's certificate needs beside an endpoint that the file names. The stable name tells later runs
     * to go back to it when the file no longer names one.
     */
    public static List<String> otherNames(ClusterSpec spec) {
        EndpointSpec endpoint = spec.endpoint();
        return endpoint.isNamed()
                ? Stream.concat(Stream.of(stableName(spec)), endpoint.virtualIp().stream())
                        .toList()
                : List.of();
    }

    /** The cluster that a stable name belongs to; empty for any other name. */
    public static Optional<String> clusterOf(String name) {
        Matcher matcher = STABLE.matcher(name);
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    /** The host of a host:port. */
    public static String host(String endpoint) {
        return endpoint.replaceFirst(":\\d+$", "").replaceAll("[\\[\\]]", "");
    }

    /** The host:port of the API server at an address. */
    public static String at(String address) {
        return Names.inUrl(address) + ":" + Layout.API_PORT;
    }
}
