package dev.trueup.parts.restore;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;

public final class RestoreGuardPart implements Part {
    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {}

    @Override
    public void plan(Situation situation, Findings findings) {}
}
