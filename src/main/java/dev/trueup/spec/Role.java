package dev.trueup.spec;

/** What a host does in the cluster. */
public enum Role {
    CONTROL_PLANE,
    WORKER,
    ETCD
}
