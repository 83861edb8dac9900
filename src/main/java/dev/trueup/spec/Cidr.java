package dev.trueup.spec;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.util.Optional;
import java.util.regex.Pattern;

/** A range of addresses such as 10.244.0.0/16 or fd00:10:244::/56. */
public record Cidr(IPAddress block) {
    private static final Pattern FORM =
            Pattern.compile("((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})/\\d{1,2}|[0-9a-fA-F]*:[0-9a-fA-F:]+/\\d{1,3}");

    /** Reads a range; host bits are dropped, so an interface's "10.0.0.7/24" gives its segment. */
    public static Optional<Cidr> parse(String text) {
        if (!FORM.matcher(text).matches()) {
            return Optional.empty();
        }
        return Optional.ofNullable(new IPAddressString(text).getAddress())
                .map(address -> new Cidr(address.toPrefixBlock()));
    }

    public boolean isIpv6() {
        return block.isIPv6();
    }

    public int prefixLength() {
        return block.getNetworkPrefixLength();
    }

    public boolean contains(String address) {
        IPAddress parsed = new IPAddressString(address).getAddress();
        return parsed != null && block.contains(parsed);
    }

    public boolean overlaps(Cidr other) {
        return block.contains(other.block) || other.block.contains(block);
    }

    /** The address at an offset from the range's start. */
    public String address(int offset) {
        return block.getLower().withoutPrefixLength().increment(offset).toCanonicalString();
    }

    @Override
    public String toString() {
        return block.toCanonicalString();
    }
}
