package dev.trueup.spec;

/** The pod network and the cluster's address ranges. */
public record NetworkSpec(Plugin plugin, Cidr pods, Cidr services, String domain) {
    /** Who connects the pods. */
    public enum Plugin {
        BRIDGE,
        NONE
    }

    /** The API's Service address: the first of the range. */
    public String apiServiceAddress() {
        return services.address(1);
    }

    /** kubeadm gives the DNS Service the tenth address. */
    public String dnsAddress() {
        return services.address(10);
    }
}
