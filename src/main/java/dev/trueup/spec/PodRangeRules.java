package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The rules for how the pod ranges are divided among Nodes. */
final class PodRangeRules {
    private static final String PODS = "network.pods";
    private static final String ARGS = "controllerManager.args.";
    private static final String MASK_FLAG = "node-cidr-mask-size";

    /** kubeadm and the controller manager hand out at most 2^16 ranges. */
    private static final int MOST_NODE_BITS = 16;

    /** A Node's range holds its own address, the gateway's and a pod's at the least. */
    private static final int FEWEST_POD_BITS = 2;

    private PodRangeRules() {}

    static void check(ClusterSpec spec, List<Finding> findings) {
        Map<String, List<String>> args = spec.controllerManager().args();
        List<Cidr> ranges = spec.network().podRanges();
        List<String> flags = ranges.stream().map(PodRangeRules::maskFlag).toList();
        // The controller manager also takes the flag without a family, but kubeadm then checks the wrong size.
        List<String> unfit = args.keySet().stream()
                .filter(flag -> flag.startsWith(MASK_FLAG) && !flags.contains(flag))
                .toList();
        unfit.forEach(flag -> findings.add(
                Finding.error(ARGS + flag, "does not fit network.pods; use " + String.join(" and ", flags))));
        if (unfit.isEmpty()) {
            ranges.forEach(range -> nodePrefix(range, args, findings)
                    .ifPresent(prefix -> checkRoom(range, prefix, spec.hosts().size(), findings)));
        }
    }

    private static String maskFlag(Cidr range) {
        return MASK_FLAG + (range.isIpv6() ? "-ipv6" : "-ipv4");
    }

    private static OptionalInt nodePrefix(Cidr range, Map<String, List<String>> args, List<Finding> findings) {
        List<String> given = args.getOrDefault(maskFlag(range), List.of());
        if (given.isEmpty()) {
            return OptionalInt.of(Family.of(range).usualNodePrefix());
        }
        int narrowest = Family.of(range).bits() - FEWEST_POD_BITS;
        if (given.size() > 1
                || !given.getFirst().matches("[1-9]\\d{0,2}")
                || Integer.parseInt(given.getFirst()) > narrowest) {
            findings.add(Finding.error(ARGS + maskFlag(range), "must be one prefix length, of at most " + narrowest));
            return OptionalInt.empty();
        }
        return OptionalInt.of(Integer.parseInt(given.getFirst()));
    }

    private static void checkRoom(Cidr pods, int nodePrefix, int hosts, List<Finding> findings) {
        List<String> fields = List.of(PODS, ARGS + maskFlag(pods));
        int nodeBits = nodePrefix - pods.prefixLength();
        if (nodeBits > MOST_NODE_BITS) {
            findings.add(Finding.error(
                    fields,
                    "kubeadm accepts no pod range wider than /%d while each host takes a /%d"
                            .formatted(nodePrefix - MOST_NODE_BITS, nodePrefix)));
            return;
        }
        int room = nodeBits < 0 ? 0 : 1 << nodeBits;
        if (room < hosts) {
            findings.add(Finding.error(
                    fields,
                    "each host needs a /%d, and %s has room for %d of the %d; widen it, or set %s"
                            .formatted(nodePrefix, pods, room, hosts, ARGS + maskFlag(pods))));
        }
    }
}
