package dev.trueup.workflow.turns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Quiet;
import dev.trueup.engine.Situation;
import dev.trueup.engine.StepContext;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.schema.Covers;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Seen;
import dev.trueup.workflow.SeenMembers;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchesTest {
    private static Situation situation(String rollout, String... zones) {
        String workers = IntStream.range(0, zones.length)
                .mapToObj(n -> "  - {name: w%d, address: 192.0.2.1%<d, roles: [worker]}\n".formatted(n))
                .collect(Collectors.joining());
        ClusterSpec spec = SeenMembers.spec(workers + "rollout: " + rollout, 1, 2, 3);
        Facts members = new SeenMembers(3).inQuorum("", 2, 1, 3).facts(spec);
        Map<String, HostFacts> hosts = new HashMap<>(members.hosts());
        Map<String, NodeFact> nodes = new HashMap<>();
        for (int n = 0; n < zones.length; n++) {
            hosts.put("w" + n, new Seen("192.0.2.1" + n).facts());
            nodes.put(
                    "w" + n,
                    new NodeFact(
                            "w" + n,
                            "",
                            "",
                            List.of(),
                            List.of(),
                            List.of(),
                            Map.of("topology.kubernetes.io/zone", zones[n]),
                            Map.of(),
                            List.of()));
        }
        Fact<ApiFacts> api = new Fact.Known<>(new ApiFacts(Map.of(), nodes, List.of(), List.of()));
        return Situation.of(spec, new Facts(hosts, Map.of(), api, Map.of(), members.endpoint(), "cp1"))
                .orElseThrow();
    }

    @Test
    void membersGoSinglyWithTheLeaderLastThenACanaryThenZoneByZone() {
        Situation situation = situation("{maxUnavailable: 2}", "a", "b", "a", "a", "b", "a", "b");

        assertThat(Batches.of(situation, situation.hosts()).stream()
                        .map(batch -> batch.stream().map(Host::name).collect(Collectors.joining(" "))))
                .containsExactly("cp1", "cp3", "cp2", "w0", "w2 w3", "w5", "w1 w4", "w6");
    }

    @Test
    @Covers("rollout.pause")
    void aPauseComesBeforeEachBatchButTheFirst() {
        List<Change> paused = takeOuts("{pause: 1s}");
        List<Change> plain = takeOuts("{}");

        assertThat(paused.getFirst().steps()).hasSameSizeAs(plain.getFirst().steps());
        assertThat(paused.getLast().steps()).hasSize(plain.getLast().steps().size() + 1);
        Instant start = Instant.now();
        paused.getLast().steps().getFirst().run(new StepContext(Quiet.NO_HOSTS));
        assertThat(Instant.now()).isAfter(start.plusMillis(900));
    }

    private static List<Change> takeOuts(String rollout) {
        Situation situation = situation(rollout, "a", "a");
        Findings findings = new Findings();
        Batches.plan(
                situation,
                situation.workersOnly(),
                (_, _, takeOut) -> {
                    takeOut.because("a test");
                    return List.of();
                },
                findings);
        return findings.toPlan(Map.of()).changes().stream()
                .filter(change -> change.title().equals("take out of service"))
                .toList();
    }
}
