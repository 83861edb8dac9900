package dev.trueup.parts.removal;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Drain;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Requests;
import dev.trueup.parts.Stage;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Takes hosts out of the cluster: those that have left the file, one that is to be rebuilt, and roles that are lost. */
public final class RemovalPart implements Part {
    private final Requests requests;
    private final Backups backups;
    private final Replacement replacement;
    private final Pruning pruning;

    public RemovalPart(Requests requests, Backups backups) {
        this.requests = requests;
        this.backups = backups;
        this.replacement = new Replacement(requests.replace());
        this.pruning = new Pruning(requests);
    }

    @Override
    public String name() {
        return "nodes";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        Membership.watch(watchlist);
        Replacement.watch(watchlist);
        LostRoles.watch(watchlist);
        watchlist.read(Visit.ETCD_CA);
        if (requests.prune() || !requests.remove().isEmpty()) {
            watchlist.objects(List.of(Uncleaned.RECORD));
        }
    }

    @Override
    public Set<String> withholds(Situation situation) {
        return replacement.withheld(situation);
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Set<String> withheld = withholds(situation);
        Set<String> leaving = new HashSet<>(withheld);
        Situation rest = situation.without(withheld);
        replacement.plan(situation, backups, findings);
        leaving.addAll(pruning.plan(rest, backups, findings));
        for (Host host : rest.hosts()) {
            new LostRoles(rest, host, backups).plan(findings);
            // A host that is out of service gets its cordon lifted when it is healthy.
            if (!host.spec().isNode() || host.facts().has(Intents.OUT_OF_SERVICE)) {
                leaving.add(host.name());
            }
        }
        rest.api().stream()
                .flatMap(api -> api.nodes().values().stream())
                .filter(node -> Drain.isCordonedByUs(node) && !leaving.contains(node.name()))
                .forEach(node -> findings.change(Change.on(Target.host(node.name()), "uncordon the Node")
                        .because("a run that did not finish cordoned it")
                        .follows(Stage.API)
                        .then(Drain.uncordon(rest, node.name()))));
    }
}
