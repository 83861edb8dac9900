package dev.trueup.spec;

import java.util.stream.Stream;

/** What differs between the ranges of IPv4 and of IPv6. */
enum Family {
    IPV4("IPv4", 32, 24, "0.0.0.0/8 169.254.0.0/16 224.0.0.0/3"),
    IPV6("IPv6", 128, 64, "::/16 fe80::/10 ff00::/8");

    private final String word;
    private final int bits;
    private final int usualNodePrefix;
    private final String special;

    Family(String word, int bits, int usualNodePrefix, String special) {
        this.word = word;
        this.bits = bits;
        this.usualNodePrefix = usualNodePrefix;
        this.special = special;
    }

    static Family of(Cidr range) {
        return range.isIpv6() ? IPV6 : IPV4;
    }

    static Family of(String address) {
        return Names.isIpv6(address) ? IPV6 : IPV4;
    }

    int bits() {
        return bits;
    }

    /** The size of a Node's pod range, unless the controller manager is told another. */
    int usualNodePrefix() {
        return usualNodePrefix;
    }

    /** The unspecified, link-local and multicast ranges, which are not routed between hosts. */
    Stream<Cidr> unroutable() {
        return Stream.of(special.split(" ", -1)).flatMap(range -> Cidr.parse(range).stream());
    }

    @Override
    public String toString() {
        return word;
    }
}
