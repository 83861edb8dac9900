package dev.trueup.parts;

/** The kinds of change that --yes is not enough for. */
public final class Consent {
    /** Takes a host's SELinux from enforcing to permissive. */
    public static final String SELINUX_PERMISSIVE = "selinux-permissive";

    /** Replaces a lost service-account key, etcd CA or front-proxy CA. */
    public static final String NEW_KEYS = "new-keys";

    /** Repairs a cluster whose etcd has started again from nothing. */
    public static final String DATA_LOSS = "data-loss";

    private Consent() {}
}
