package dev.trueup.workflow.turns;

import dev.trueup.engine.Change;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Rollout;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdStatus;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Stage;
import dev.trueup.spec.ClusterSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Orders hosts' turns: control planes and etcd hosts singly, the leader last; one worker; then the rest, zone by zone. */
final class Batches {
    private static final String ZONE = "topology.kubernetes.io/zone";

    /** Plans one host's turn. */
    interface Work {
        /** Completes the change that takes the host out, and returns the milestones after which it can return. */
        List<Milestone> plan(Host host, Turn turn, Change.Builder takeOut);
    }

    private Batches() {}

    static void plan(Situation situation, List<Host> hosts, Work work, Findings findings) {
        Etcd etcd = Etcd.of(situation);
        List<List<Host>> batches = of(situation, hosts);
        for (int number = 0; number < batches.size(); number++) {
            for (Host host : batches.get(number)) {
                Turn turn = new Turn(etcd, host);
                Change.Builder takeOut =
                        Change.on(host.target(), "take out of service").follows(returned(number - 1));
                if (number > 0) {
                    situation.spec().rollout().pause().ifPresent(pause -> takeOut.then(_ -> sleep(pause)));
                }
                List<Milestone> done = work.plan(host, turn, turn.takeOut(takeOut));
                findings.change(takeOut);
                findings.change(turn.giveBack("its turn ends")
                        .follows(Stage.drained(host))
                        .follows(done.toArray(Milestone[]::new))
                        .provides(returned(number)));
            }
        }
    }

    static List<List<Host>> of(Situation situation, List<Host> hosts) {
        ClusterSpec spec = situation.spec();
        List<List<Host>> batches = new ArrayList<>();
        hosts.stream()
                .filter(host -> spec.keepsCluster(host.spec()))
                .sorted(Comparator.comparing((Host host) -> EtcdStatus.of(host.facts())
                                .filter(EtcdStatus::leads)
                                .isPresent())
                        .thenComparing(Host::name))
                .forEach(host -> batches.add(List.of(host)));
        Map<String, List<Host>> zones = hosts.stream()
                .filter(host -> !spec.keepsCluster(host.spec()))
                .sorted(Comparator.comparing(Host::name))
                .collect(Collectors.groupingBy(host -> zone(situation, host), TreeMap::new, Collectors.toList()));
        int width = 1;
        for (List<Host> zone : zones.values()) {
            for (int start = 0; start < zone.size(); ) {
                int end = Math.min(start + width, zone.size());
                batches.add(zone.subList(start, end));
                start = end;
                width = Rollout.of(spec).atOnce();
            }
        }
        return batches;
    }

    private static String zone(Situation situation, Host host) {
        return Nodes.of(situation, host)
                .map(node -> node.labels().getOrDefault(ZONE, ""))
                .orElse("");
    }

    private static Milestone returned(int batch) {
        return new Milestone("batch " + batch + " returned", Target.CLUSTER, Milestone.Need.STRICT);
    }

    static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted");
        }
    }
}
