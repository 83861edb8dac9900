package dev.trueup.spec;

import java.util.List;
import java.util.stream.Collectors;

/** The pod network and the cluster's address ranges: one of each, or one per family with the primary first. */
public record NetworkSpec(Plugin plugin, List<Cidr> podRanges, List<Cidr> serviceRanges, String domain) {
    public NetworkSpec {
        podRanges = List.copyOf(podRanges);
        serviceRanges = List.copyOf(serviceRanges);
    }

    /** The primary pod range. */
    public Cidr pods() {
        return podRanges.getFirst();
    }

    /** The primary Service range. */
    public Cidr services() {
        return serviceRanges.getFirst();
    }

    /** Ranges as kubeadm and the components' flags take them. */
    public static String joined(List<Cidr> ranges) {
        return ranges.stream().map(Cidr::toString).collect(Collectors.joining(","));
    }

    /** Who connects the pods. */
    public enum Plugin {
        BRIDGE,
        NONE
    }

    /** The API's Service address: the first of the range. */
    public String apiServiceAddress() {
        return services().address(1);
    }

    /** kubeadm gives the DNS Service the tenth address. */
    public String dnsAddress() {
        return services().address(10);
    }
}
