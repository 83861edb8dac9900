package dev.trueup.parts.removal;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Requests;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;

public final class RemovalPart implements Part {
    public RemovalPart(Requests requests, Backups backups) {}

    @Override
    public String name() {
        return "nodes";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {}

    @Override
    public void plan(Situation situation, Findings findings) {}
}
