package dev.trueup.spec;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where nodes find the API. With nothing set, each finds it through a balancer of its own.
 *
 * @param address HOST or HOST:PORT of the user's balancer or DNS name
 * @param device the network device that gets the virtual IP
 */
public record EndpointSpec(
        Optional<String> address, Optional<String> virtualIp, Optional<String> device, Optional<Integer> routerId) {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[(.*:.*)]|([^:]+))(?::([1-9]\\d{0,4}))?");
    private static final Pattern UNREACHABLE =
            Pattern.compile("(.*\\.)?localhost|(0|127|22[4-9]|2[3-5]\\d)(\\.\\d+){3}|::1?|(fe80|ff[0-9a-f]{2}):.*");
    private static final int MAX_ROUTER_ID = 255;

    public EndpointSpec {
        address = address.map(text -> Names.isIpv6(text) ? Names.inUrl(text) : text);
        virtualIp = virtualIp.map(Names::canonical);
    }

    /** Whether the file names the endpoint. */
    public boolean isNamed() {
        return address.isPresent() || virtualIp.isPresent();
    }

    /** The endpoint's name or address, if the file names it. */
    public Optional<String> host() {
        return addressParts()
                .map(parts -> Objects.requireNonNullElse(parts.group(1), parts.group(2)))
                .map(host -> Names.canonical(host.toLowerCase(Locale.ROOT)))
                .or(() -> virtualIp);
    }

    public Optional<Integer> port() {
        return addressParts().map(parts -> parts.group(3)).map(Integer::valueOf);
    }

    /** By default one that follows from the cluster's name, so that it survives a change of the address. */
    public int routerIdFor(String cluster) {
        return routerId.orElse(1 + Math.floorMod(cluster.hashCode(), MAX_ROUTER_ID));
    }

    private Optional<Matcher> addressParts() {
        return address.map(HOST_AND_PORT::matcher).filter(Matcher::matches);
    }

    void check(ClusterSpec spec, List<Finding> findings) {
        address.flatMap(this::addressFlaw).ifPresent(flaw -> findings.add(Finding.error("endpoint.address", flaw)));
        virtualIp
                .flatMap(ip -> virtualIpFlaw(ip, spec))
                .ifPresent(flaw -> findings.add(Finding.error("endpoint.virtualIp", flaw)));
        if (address.isPresent() && spec.controlPlanes().size() > 1) {
            host().flatMap(host -> owner(host, spec.controlPlanes()))
                    .ifPresent(owner -> findings.add(Finding.warning(
                            "endpoint.address", "is the address of " + owner + ", so the API is lost with that host")));
        }
        device.ifPresent(name -> checkOption(
                "interface",
                name.matches("\\w[\\w.-]{0,14}"),
                "must be a network device's name, such as eth0",
                findings));
        routerId.ifPresent(
                id -> checkOption("routerId", id >= 1 && id <= MAX_ROUTER_ID, "must be from 1 to 255", findings));
    }

    private void checkOption(String field, boolean valid, String rule, List<Finding> findings) {
        if (virtualIp.isEmpty() || !valid) {
            findings.add(Finding.error("endpoint." + field, valid ? "needs endpoint.virtualIp" : rule));
        }
    }

    private Optional<String> addressFlaw(String text) {
        String host = addressParts().flatMap(_ -> host()).orElse("");
        boolean valid = Names.isAddress(host) || (Names.isDnsName(host) && !host.matches("[\\d.]+"));
        if (!valid || port().orElse(1) > SshRules.MAX_PORT) {
            return Optional.of(Wording.quote(text) + " is not HOST or HOST:PORT, such as api.example.com:6443");
        }
        if (host.endsWith(".trueup.internal")) {
            return Optional.of("names under trueup.internal are trueup's own; leave the field out for the default");
        }
        return unreachability(host);
    }

    private static Optional<String> virtualIpFlaw(String ip, ClusterSpec spec) {
        if (!Names.isAddress(ip)) {
            return Optional.of(Wording.quote(ip) + " is not an IP address; give it without a prefix length or port");
        }
        NetworkSpec network = spec.network();
        if (Names.isIpv6(ip) != network.services().isIpv6()) {
            return Optional.of("must be of the family of network.services");
        }
        return Stream.concat(network.podRanges().stream(), network.serviceRanges().stream())
                .filter(range -> range.contains(ip))
                .findFirst()
                .map(range -> "is in the cluster's own range " + range)
                .or(() -> owner(ip, spec.hosts()).map(owner -> "is the address of " + owner + "; choose a free one"))
                .or(() -> unreachability(ip));
    }

    private static Optional<String> unreachability(String host) {
        return UNREACHABLE.matcher(host).matches()
                ? Optional.of(host + " is not an address at which other hosts can be reached")
                : Optional.empty();
    }

    private static Optional<String> owner(String address, List<HostSpec> hosts) {
        return hosts.stream()
                .filter(host -> Names.canonical(host.address()).equals(address)
                        || host.nodeAddress().equals(Optional.of(address)))
                .map(HostSpec::name)
                .findFirst();
    }
}
