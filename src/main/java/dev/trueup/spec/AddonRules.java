package dev.trueup.spec;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules for kube-proxy and the DNS. */
final class AddonRules {
    private static final Pattern DAEMON_SET =
            Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?/[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
    private static final Pattern WITH_PORT = Pattern.compile("(?:([\\d.]+)|\\[(.+:.+)]):([1-9]\\d{0,4})");
    private static final int MOST_UPSTREAMS = 15;
    private static final int LAST_PORT = 65_535;

    private AddonRules() {}

    static void check(ClusterSpec spec, List<Finding> findings) {
        checkProxy(spec.kubeProxy(), findings);
        DnsSpec dns = spec.dns();
        dns.resources().check("dns.resources", findings);
        if (dns.replicas().filter(replicas -> replicas < 1).isPresent()) {
            findings.add(Finding.error("dns.replicas", "must be at least 1; for no DNS, set dns.disabled: true"));
        }
        if (dns.upstreams().size() > MOST_UPSTREAMS) {
            findings.add(Finding.error("dns.upstreams", "CoreDNS takes at most " + MOST_UPSTREAMS));
        }
        dns.upstreams()
                .forEach(upstream -> upstreamFlaw(spec, upstream)
                        .ifPresent(flaw ->
                                findings.add(Finding.error("dns.upstreams", Wording.quote(upstream) + " " + flaw))));
        dns.blocks().flatMap(AddonRules::blocksFlaw).ifPresent(flaw -> findings.add(Finding.error("dns.blocks", flaw)));
        if (dns.nodeLocal().enabled()) {
            cacheFlaw(spec, dns.nodeLocal().address())
                    .ifPresent(flaw -> findings.add(Finding.error("dns.nodeLocal.address", flaw)));
        }
        boolean tuned = dns.replicas().isPresent()
                || !dns.resources().isEmpty()
                || !dns.upstreams().isEmpty()
                || dns.blocks().isPresent()
                || dns.nodeLocal().enabled();
        if (dns.disabled() && tuned) {
            findings.add(Finding.error("dns.disabled", "leaves no CoreDNS for the other fields of dns; remove them"));
        }
    }

    private static void checkProxy(KubeProxySpec proxy, List<Finding> findings) {
        proxy.replacement().ifPresent(replacement -> {
            if (proxy.enabled()) {
                findings.add(Finding.error("kubeProxy.replacement", "needs kubeProxy.mode: disabled"));
            } else if (replacement.equals("kube-system/kube-proxy")) {
                findings.add(Finding.error("kubeProxy.replacement", "cannot be kube-proxy itself"));
            } else if (!replacement.equals(KubeProxySpec.NO_REPLACEMENT)
                    && !DAEMON_SET.matcher(replacement).matches()) {
                findings.add(Finding.error(
                        "kubeProxy.replacement", "must be a DaemonSet such as kube-system/cilium, or none"));
            }
        });
        if (!proxy.ipvsScheduler().matches("[a-z]+")) {
            findings.add(Finding.error("kubeProxy.config.ipvs.scheduler", "must be a scheduler's name, such as rr"));
        }
    }

    private static Optional<String> upstreamFlaw(ClusterSpec spec, String upstream) {
        Matcher withPort = WITH_PORT.matcher(upstream);
        boolean hasPort = withPort.matches() && Integer.parseInt(withPort.group(3)) <= LAST_PORT;
        String address = Names.canonical(hasPort ? Objects.toString(withPort.group(1), withPort.group(2)) : upstream);
        if (!Names.isAddress(address)) {
            return Optional.of("is not an IP address with an optional port, such as 192.0.2.53 or [2001:db8::53]:5353");
        }
        boolean ownAddress = isIn(address, "127.0.0.0/8", "0.0.0.0/32", "::/127")
                || address.equals(spec.network().dnsAddress())
                || address.equals(spec.dns().addressForPods(spec.network()));
        return ownAddress ? Optional.of("would lead CoreDNS back to itself") : Optional.empty();
    }

    private static Optional<String> blocksFlaw(String blocks) {
        if (blocks.contains("of dns.blocks")) {
            return Optional.of("must not hold the comments that trueup puts around it");
        }
        int depth = 0;
        for (String line : blocks.lines().toList()) {
            depth += DnsSpec.bracesOpened(line);
            if (depth < 0) {
                break;
            }
        }
        return depth == 0 && blocks.contains("{")
                ? Optional.empty()
                : Optional.of("must be whole server blocks, each a zone followed by { and ended by }");
    }

    private static Optional<String> cacheFlaw(ClusterSpec spec, String address) {
        if (!Names.isAddress(address) || !isIn(address, "169.254.0.0/16", "fc00::/7")) {
            return Optional.of("must be an address of 169.254.0.0/16, or of fc00::/7 for IPv6");
        }
        if (!address.equals(Names.canonical(address))) {
            return Optional.of("must be spelt " + Names.canonical(address));
        }
        if (isIn(address, "169.254.169.0/24", "fd00:ec2::/32")) {
            return Optional.of("would hide a service that clouds have at this address");
        }
        NetworkSpec network = spec.network();
        if (network.podRanges().stream().noneMatch(range -> range.isIpv6() == Names.isIpv6(address))) {
            return Optional.of("must be of a family that the pods have, such as "
                    + (Names.isIpv6(address) ? "169.254.20.10" : "fd00:20::10"));
        }
        return Stream.concat(network.podRanges().stream(), network.serviceRanges().stream())
                .filter(range -> range.contains(address))
                .findFirst()
                .map(range -> "must lie outside " + range);
    }

    private static boolean isIn(String address, String... ranges) {
        return Stream.of(ranges)
                .flatMap(range -> Cidr.parse(range).stream())
                .anyMatch(range -> range.contains(address));
    }
}
