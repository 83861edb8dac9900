package dev.trueup.workflow.doctor;

import dev.trueup.spec.Cidr;
import dev.trueup.spec.Names;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a program written in Go sends its HTTPS requests, given its environment. Names are never resolved. */
record GoProxy(Map<String, String> environment) {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[(.*)]|([^:]*)):(\\d*)");

    /** Empty text if there is none. */
    String proxy() {
        return variable("HTTPS_PROXY");
    }

    String exceptions() {
        return variable("NO_PROXY");
    }

    boolean catches(String host, int port) {
        String name = host.toLowerCase(Locale.ROOT);
        boolean loopback = name.equals("localhost")
                || address(name).filter(IPAddress::isLoopback).isPresent();
        return !proxy().isEmpty()
                && !loopback
                && Pattern.compile(",")
                        .splitAsStream(exceptions().toLowerCase(Locale.ROOT))
                        .noneMatch(entry -> exempts(entry.strip(), name, port));
    }

    private static boolean exempts(String entry, String host, int port) {
        if (entry.equals("*")) {
            return true;
        }
        Optional<IPAddress> address = address(host);
        if (entry.contains("/")) {
            return address.isPresent()
                    && Cidr.parse(entry).filter(range -> range.contains(host)).isPresent();
        }
        String wanted = entry;
        Matcher split = HOST_AND_PORT.matcher(entry);
        if (split.matches()) {
            if (!split.group(3).isEmpty() && !split.group(3).equals(Integer.toString(port))) {
                return false;
            }
            wanted = Objects.requireNonNullElse(split.group(1), split.group(2));
        }
        if (address.isPresent()) {
            return address.equals(address(wanted));
        }
        String domain = wanted.startsWith("*.") ? wanted.substring(1) : wanted;
        return domain.startsWith(".") ? host.endsWith(domain) : host.equals(domain) || host.endsWith("." + domain);
    }

    /** The library also reads wildcards and short forms, which Go does not. */
    private static Optional<IPAddress> address(String text) {
        return Names.isIpv4(text) || text.matches("[0-9a-f.]*:[0-9a-f:.]*")
                ? Optional.ofNullable(new IPAddressString(text).getAddress())
                : Optional.empty();
    }

    private String variable(String name) {
        String upper = environment.getOrDefault(name, "");
        return upper.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : upper;
    }
}
