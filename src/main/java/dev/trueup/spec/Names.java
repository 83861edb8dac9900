package dev.trueup.spec;

import inet.ipaddr.IPAddressString;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shapes of names and addresses. */
public final class Names {
    static final int MAX_LABEL = 63;
    private static final int MAX_DOMAIN = 253;
    private static final Pattern LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]*[a-z0-9])?");
    private static final Pattern IPV4 = Pattern.compile("((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})");
    private static final Pattern IPV6 = Pattern.compile("[0-9a-fA-F.]*:[0-9a-fA-F:.]+");
    private static final Pattern HOST_AND_PORT = Pattern.compile("([^:]+)(?::([1-9]\\d{0,4}))?");

    private Names() {}

    /** Four decimal numbers. Leading zeros are refused, since some programs read them as octal. */
    public static boolean isIpv4(String text) {
        return IPV4.matcher(text).matches() && new IPAddressString(text).isIPv4();
    }

    public static boolean isIpv6(String text) {
        return IPV6.matcher(text).matches() && new IPAddressString(text).isIPv6();
    }

    static boolean isDnsLabel(String text) {
        return text.length() <= MAX_LABEL && LABEL.matcher(text).matches();
    }

    static boolean isDnsName(String text) {
        return text.length() <= MAX_DOMAIN
                && Arrays.stream(text.split("\\.", -1)).allMatch(Names::isDnsLabel);
    }

    static boolean isRegistry(String text) {
        Matcher parts = HOST_AND_PORT.matcher(text);
        return parts.matches()
                && isDnsName(parts.group(1))
                && (parts.group(2) == null || Integer.parseInt(parts.group(2)) <= SshRules.MAX_PORT);
    }

    /** Offers the lower-case, hyphenated spelling of a name, if that one would do. */
    static String respelled(String name, Predicate<String> valid) {
        String respelled = name.toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-");
        return valid.test(respelled) ? "; did you mean '" + respelled + "'?" : "";
    }

    public static boolean isAddress(String text) {
        return isIpv4(text) || isIpv6(text);
    }

    /** An IPv6 address as Go and iproute2 spell it; any other text as it is. */
    public static String canonical(String text) {
        return isIpv6(text) ? new IPAddressString(text).getAddress().toCanonicalString() : text;
    }

    /** An address or name as it stands before a port. */
    public static String inUrl(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    static boolean isFlag(String text) {
        return text.matches("[a-z0-9][a-z0-9.-]*");
    }
}
