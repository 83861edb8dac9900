package dev.trueup.parts.pki;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Requests;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Instant;
import java.util.Optional;

/** The certificates, keys and kubeconfigs of every host, and that all hosts trust the same CAs. */
public final class PkiPart implements Part {
    private final boolean renewsAll;
    private final Instant began;

    public PkiPart(Requests requests) {
        this(requests.renew(), Instant.now());
    }

    PkiPart(boolean renewsAll, Instant began) {
        this.renewsAll = renewsAll;
        this.began = began;
    }

    @Override
    public String name() {
        return "pki";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        Membership.watch(watchlist);
        if (spec.keepsCluster(host)) {
            watchlist
                    .read(Layout.certificate("*"), Layout.certificate("etcd/*"), Layout.PKI + "/sa.pub")
                    .stat(Layout.key("*"), Layout.key("etcd/*"))
                    .program("openssl");
        }
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        Script search = Script.of(PkiPart.class, "find-certificates");
        return Optional.of(
                spec.keepsCluster(host) ? search.followedBy(Script.of(PkiPart.class, "probe-keys")) : search);
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Keyring keyring = new Keyring(situation);
        if (!new PkiGuards(situation, keyring, findings).check()) {
            return;
        }
        Renewal renewal = new Renewal(situation.spec().certificates(), renewsAll, began);
        for (Host host : keyring.keepers()) {
            new PkiChange(situation, keyring, host, new PkiRepair(situation, keyring, renewal, host)).plan(findings);
        }
        for (Host host : situation.hosts()) {
            KubeletRotation.plan(situation, renewal, host, findings);
            new Copies(situation, keyring, renewal, host).plan(findings);
        }
    }
}
