package dev.trueup.parts;

import dev.trueup.kubeadm.Layout;
import dev.trueup.remote.Script;
import dev.trueup.spec.Cidr;
import dev.trueup.spec.ClusterSpec;
import java.time.Duration;

/** Takes Kubernetes off one host, and leaves whatever else is on it. */
public final class Cleaning {
    public static final Duration DEADLINE = Duration.ofMinutes(10);

    private Cleaning() {}

    /** For a replacement, which is not over when the host is clean. */
    public static Script keepingIntents(ClusterSpec spec, boolean wipeEtcd) {
        return script(spec, wipeEtcd).with("intents", "");
    }

    public static Script script(ClusterSpec spec, boolean wipeEtcd) {
        return Scripts.owning(Scripts.watching(Cleaning.class, "reset")
                        .using(networkFunctions(spec))
                        .using(Script.of(Cleaning.class, "reset-storage"))
                        .using(TrustStore.functions())
                        .using(Script.of(Scripts.class, "dnf-proxy")))
                .with("cri_socket", Layout.CRI_SOCKET)
                .with("intents", Intents.FOLDER)
                .with("rebuild_intent", RebuildIntent.PATH)
                .with("wipe_etcd", Boolean.toString(wipeEtcd));
    }

    /** Gives a script {@code reset_network}, which removes the routes, rules and devices of a node. */
    public static Script networkFunctions(ClusterSpec spec) {
        return Script.of(Cleaning.class, "reset-network")
                .using(Script.of(Scripts.class, "drop-chains"))
                .with(
                        "pod_ranges",
                        spec.network().podRanges().stream().map(Cidr::toString).toList());
    }
}
