package dev.trueup.parts;

import java.util.List;

/** The kinds of change that --yes is not enough for. */
public final class Consent {
    /** Takes a host's SELinux from enforcing to permissive. */
    public static final String SELINUX_PERMISSIVE = "selinux-permissive";

    /** Replaces a lost service-account key, etcd CA or front-proxy CA. */
    public static final String NEW_KEYS = "new-keys";

    /** Repairs a cluster whose etcd has started again from nothing. */
    public static final String DATA_LOSS = "data-loss";

    /** Stores objects unencrypted that are encrypted now. */
    public static final String DECRYPT = "decrypt";

    public static final List<String> ALL = List.of(DATA_LOSS, DECRYPT, NEW_KEYS, SELINUX_PERMISSIVE);

    private Consent() {}
}
