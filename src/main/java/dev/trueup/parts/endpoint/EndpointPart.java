package dev.trueup.parts.endpoint;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.EndpointMove;
import dev.trueup.parts.StableName;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.Optional;

/** The way from the Nodes to the API servers: balancers, a virtual IP, and the move from one endpoint to another. */
public final class EndpointPart implements Part {
    @Override
    public String name() {
        return "endpoint";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        EndpointMove.watch(watchlist.program("curl"));
        Balancer.DAEMON.watch(watchlist);
        VirtualIp.DAEMON.watch(watchlist);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Reach.probe(spec, host);
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        StableName name = StableName.of(situation);
        situation.hosts().forEach(host -> Balancer.plan(name, host, findings));
        EndpointMove move = EndpointMove.of(situation);
        new VirtualIp(move, findings).plan();
        new Migration(move, findings).plan();
        for (Host host : situation.nodes()) {
            Reach.check(move, host, findings);
            if (move.misdirectedOn(host).isEmpty()) {
                Reach.examine(situation, host, findings);
            }
        }
    }
}
