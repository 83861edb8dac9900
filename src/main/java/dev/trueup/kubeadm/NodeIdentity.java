package dev.trueup.kubeadm;

/** What sets one node's configuration apart from another's. */
public record NodeIdentity(String name, String address, boolean readOnlyUsr) {}
