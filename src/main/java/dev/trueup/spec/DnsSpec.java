package dev.trueup.spec;

import java.util.List;
import java.util.Optional;

/**
 * The cluster's DNS. What is empty is left to kubeadm's defaults.
 *
 * @param upstreams where other names are resolved, instead of the hosts' resolv.conf
 * @param blocks more server blocks for the Corefile
 */
public record DnsSpec(
        boolean disabled,
        Optional<Integer> replicas,
        ResourcesSpec resources,
        List<String> upstreams,
        Optional<String> blocks,
        NodeLocal nodeLocal) {
    public DnsSpec {
        upstreams = List.copyOf(upstreams);
    }

    /** A cache on every node. */
    public record NodeLocal(boolean enabled, String address) {}

    /** How many more blocks a line of a Corefile opens than it closes. */
    public static int bracesOpened(String line) {
        String code = line.replaceAll("\"[^\"]*+\"|#.*", "");
        return code.replace("}", "").length() - code.replace("{", "").length();
    }

    /** The name server that kubelets give to pods. */
    public String addressForPods(NetworkSpec network) {
        return nodeLocal.enabled() ? nodeLocal.address() : network.dnsAddress();
    }
}
