package dev.trueup.kubeadm;

import dev.trueup.spec.HostSpec;

/** What sets one node's configuration apart from another's. */
public record NodeIdentity(HostSpec host, String address, boolean readOnlyUsr) {
    public String name() {
        return host.name();
    }
}
