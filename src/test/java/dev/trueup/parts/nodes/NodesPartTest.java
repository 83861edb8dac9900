package dev.trueup.parts.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.NodeFact;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Seen;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodesPartTest {
    private static final String RECORD = "trueup.internal/marks";

    private final Map<String, String> labels = new HashMap<>();
    private final Map<String, String> annotations = new HashMap<>();
    private final List<NodeFact.NodeTaint> taints = new ArrayList<>();

    /** The plan while w1 has the marks above and cp1 has no Node. */
    private Plan plan(String more) {
        ClusterSpec spec = Seen.spec("kubernetes: 1.34.3\n" + more);
        NodeFact w1 = new NodeFact(
                "w1", "", "v1.34.3", List.of("192.0.2.2"), List.of(), List.of(), labels, annotations, taints);
        Facts facts = new Facts(
                Map.of(
                        "cp1",
                        new Seen("192.0.2.1").file(Layout.ETCD_MEMBER, "").facts(),
                        "w1",
                        new Seen("192.0.2.2").facts()),
                Map.of(),
                new Fact.Known<>(new ApiFacts(Map.of(), Map.of("w1", w1), List.of(), List.of())),
                Map.of(),
                Endpoint.stable(spec),
                "cp1");
        Findings findings = new Findings();
        new NodesPart().plan(Situation.of(spec, facts).orElseThrow(), findings);
        return findings.toPlan(Map.of());
    }

    private Optional<Change> change(String host, String more) {
        return plan(more).changes().stream()
                .filter(change -> change.target().equals(Target.host(host)))
                .findFirst();
    }

    private Map<String, String> edits(String host, String more) {
        return ((RunScript) change(host, more).orElseThrow().steps().getFirst())
                .script()
                .variables();
    }

    @Test
    void aNodeWithOnlyOtherPeoplesMarksNeedsNothing() {
        labels.put("theirs", "x");
        taints.add(new NodeFact.NodeTaint("theirs", "", "NoSchedule"));

        assertThat(change("w1", "")).isEmpty();
    }

    @Test
    void whatLeftTheFileIsRemovedAlongWithItsRecord() {
        labels.putAll(Map.of("a", "1", "b", "2", "theirs", "3"));
        taints.add(new NodeFact.NodeTaint("t", "", "NoSchedule"));
        taints.add(new NodeFact.NodeTaint("t", "", "NoExecute"));
        annotations.put(RECORD, "{\"format\":1,\"labels\":[\"a\",\"b\"],\"taints\":[\"t:NoSchedule\"]}");

        assertThat(edits("w1", "nodes: {labels: {a: '1'}}"))
                .containsEntry("labels", "{\"b\":null}")
                .containsEntry("annotations", "{\"" + RECORD + "\":\"{\\\"format\\\":1,\\\"labels\\\":[\\\"a\\\"]}\"}")
                .containsEntry("old_taints", "t:NoSchedule\ntrueup.internal/unmarked:NoSchedule")
                .containsEntry("new_taints", "");
        assertThat(edits("w1", "")).containsEntry("annotations", "{\"" + RECORD + "\":null}");
    }

    @Test
    void aMarkThatIsAlreadyThereIsOnlyRecorded() {
        taints.add(new NodeFact.NodeTaint("CriticalAddonsOnly", "", "NoExecute"));
        String file = "nodes: {taints: ['CriticalAddonsOnly:NoExecute']}";

        Change change = change("w1", file).orElseThrow();
        assertThat(change.reasons()).singleElement().asString().contains(RECORD);
        assertThat(change.disruption()).isEqualTo(Disruption.NONE);

        annotations.put(RECORD, "{\"format\":1,\"taints\":[\"CriticalAddonsOnly:NoExecute\"]}");
        assertThat(change("w1", file)).isEmpty();
    }

    @Test
    void onlyANewNoExecuteTaintOnARegisteredNodeDisrupts() {
        String file = "dns: {disabled: true}\nnodes: {taints: ['t=v:%s']}";

        Change evicting = change("w1", file.formatted("NoExecute")).orElseThrow();
        assertThat(evicting.restarts()).singleElement().asString().contains("t:NoExecute", "evicted");
        assertThat(evicting.diff()).contains("+taint t=v:NoExecute");
        assertThat(change("w1", file.formatted("NoSchedule")).orElseThrow().disruption())
                .isEqualTo(Disruption.NONE);
        assertThat(change("cp1", file.formatted("NoExecute")).orElseThrow().disruption())
                .isEqualTo(Disruption.NONE);
    }

    @Test
    void aNewControlPlaneGetsKubeadmsMarksWithoutOwningThem() {
        Map<String, String> edits = edits("cp1", "nodes: {labels: {a: b}}");

        assertThat(edits.get("labels"))
                .contains("node-role.kubernetes.io/control-plane", "exclude-from-external", "\"a\":\"b\"");
        assertThat(edits.get("new_taints")).contains("node-role.kubernetes.io/control-plane");
        assertThat(edits.get("annotations")).contains(RECORD).doesNotContain("kubernetes.io");
    }

    @Test
    void thePlaceholderOfAJoinIsRemovedEvenIfTheFileNoLongerHasTaints() {
        taints.add(new NodeFact.NodeTaint("trueup.internal/unmarked", "", "NoSchedule"));

        assertThat(change("w1", "").orElseThrow().diff()).contains("-taint trueup.internal/unmarked:NoSchedule");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "{", "[1]", "{\"labels\":[\"a\"]}", "{\"format\":1,\"labels\":[{}],\"taints\":[\"x\"]}"})
    void aDamagedRecordRemovesNothingButItself(String record) {
        labels.put("a", "1");
        annotations.put(RECORD, record);

        assertThat(edits("w1", ""))
                .containsEntry("labels", "{}")
                .containsEntry("annotations", "{\"" + RECORD + "\":null}");
    }

    @Test
    void aRecordOfALaterFormatIsRefused() {
        annotations.put(RECORD, "{\"format\":2}");

        assertThat(plan("").problems()).singleElement().asString().contains("newer trueup");
        assertThat(change("w1", "")).isEmpty();
    }

    @Test
    void taintsThatLeaveDnsNoNodeAreRefused() {
        assertThat(plan("nodes: {taints: ['t:NoSchedule']}").problems())
                .singleElement()
                .asString()
                .contains("CoreDNS");
        assertThat(plan("nodes: {taints: ['t:NoSchedule']}\ndns: {disabled: true}")
                        .problems())
                .isEmpty();
        assertThat(plan("nodes: {taints: ['t:PreferNoSchedule', 'CriticalAddonsOnly:NoExecute']}")
                        .problems())
                .isEmpty();
    }

    @Test
    void aFormerControlPlaneLosesKubeadmsMarksButAnotherWorkerKeepsItsOwn() {
        labels.put("node.kubernetes.io/exclude-from-external-load-balancers", "");
        assertThat(change("w1", "")).isEmpty();

        labels.put(NodeFact.CONTROL_PLANE_LABEL, "");
        taints.add(new NodeFact.NodeTaint(NodeFact.CONTROL_PLANE_LABEL, "", "NoSchedule"));
        assertThat(edits("w1", "").get("labels")).contains("control-plane\":null", "load-balancers\":null");
        assertThat(edits("w1", "").get("old_taints")).contains("control-plane:NoSchedule");
    }
}
