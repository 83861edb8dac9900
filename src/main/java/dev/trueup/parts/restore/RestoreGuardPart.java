package dev.trueup.parts.restore;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.RebuildIntent;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;

/** Keeps apply from building on hosts whose data a restore or a recovery has only begun to replace. */
public final class RestoreGuardPart implements Part {
    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(RebuildIntent.PATH);
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        for (Host host : situation.hosts()) {
            RebuildIntent.on(host.facts())
                    .ifPresent(intent -> findings.refuse(
                            host.target(),
                            "%s has stopped it and did not finish; run that command again. If it finished while this host was away, delete %s there"
                                    .formatted(intent.command(), RebuildIntent.PATH)));
        }
    }
}
