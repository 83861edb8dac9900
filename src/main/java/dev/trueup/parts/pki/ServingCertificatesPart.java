package dev.trueup.parts.pki;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;

public final class ServingCertificatesPart implements Part {
    @Override
    public String name() {
        return "pki";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {}

    @Override
    public void plan(Situation situation, Findings findings) {}
}
