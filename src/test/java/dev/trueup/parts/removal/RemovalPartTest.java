package dev.trueup.parts.removal;

import static dev.trueup.workflow.MembersScene.spec;
import static dev.trueup.workflow.MembersScene.titles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.artifacts.ArtifactCache;
import dev.trueup.engine.Deferred;
import dev.trueup.engine.Plan;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Drain;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Requests;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.MembersScene;
import dev.trueup.workflow.Parts;
import dev.trueup.workflow.Planner;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemovalPartTest {
    private static final Requests PRUNE = new Requests(true, Set.of(), Set.of(), false);
    private static final ClusterSpec ALL = spec("", "cp1", "cp2", "cp3", "w1");
    private static final String CLEAN = "clean the host, if it can be reached";

    private final MembersScene scene = new MembersScene();

    private Plan plan(Requests requests, ClusterSpec spec) {
        return new Planner(spec, List.of(new RemovalPart(requests, Backups.NONE))).plan(scene.facts(spec));
    }

    private static Requests replace(String name) {
        return new Requests(false, Set.of(), Set.of(name), false);
    }

    private static String awaited(Plan plan) {
        return plan.deferred().stream().map(Deferred::after).collect(Collectors.joining("\n"));
    }

    @Test
    void withoutPruneAnUnlistedControlPlaneIsOnlyReported() {
        Plan plan = plan(Requests.NONE, spec("", "cp1", "cp2", "w1"));
        assertThat(plan.hasDifferences()).isFalse();
        assertThat(plan.notices()).singleElement().asString().contains("Node cp3 and the etcd member cp3");
    }

    @Test
    void theNodeGoesLastSoThatARerunStillFindsTheHost() {
        assertThat(titles(plan(PRUNE, spec("", "cp1", "cp2", "w1"))))
                .containsExactly(
                        "cp3: drain the Node", "cp3: remove its etcd member", "cp3: " + CLEAN, "cp3: delete the Node");
    }

    @Test
    void aLiveMemberWaitsForItsSuccessorAndADeadOneDoesNot() {
        ClusterSpec spec = spec("", "cp1", "cp2", "cp4", "w1");
        assertThat(titles(plan(PRUNE, spec))).isEmpty();
        assertThat(awaited(plan(PRUNE, spec))).contains("cp4 is Ready");

        scene.cutPower("cp3");
        assertThat(titles(plan(PRUNE, spec))).containsExactly("cp3: remove its etcd member");
    }

    @Test
    void aLiveMemberStaysWhileItsSuccessorCannotBeReached() {
        scene.silent.add("cp4");
        Plan plan = plan(PRUNE, spec("", "cp1", "cp2", "cp4", "w1"));
        assertThat(plan.hasDifferences()).isFalse();
        assertThat(plan.notices()).singleElement().asString().contains("put off until cp4");
    }

    @Test
    void aMemberStaysWhileAnApiServerUsesIt() {
        scene.host("cp1")
                .file(
                        Layout.manifest("kube-apiserver"),
                        "spec: {containers: [{command: [x, '--etcd-servers=https://192.0.2.1:2379,https://192.0.2.3:2379']}]}");
        Plan plan = plan(PRUNE, spec("", "cp1", "cp2", "w1"));
        assertThat(titles(plan)).isEmpty();
        assertThat(awaited(plan)).contains("cp1 no longer uses its member");
    }

    @Test
    void nothingIsRemovedWithoutTheApiOrAQuorum() {
        scene.apiAnswers = false;
        assertThat(titles(plan(PRUNE, spec("", "cp1", "cp2")))).isEmpty();

        scene.apiAnswers = true;
        scene.cutPower("cp2");
        scene.cutPower("cp3");
        assertThat(titles(plan(PRUNE, spec("", "cp1")))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"pool, true", "pool=spot, true", "pool=steady, false", "pool=, false", "spot, false"})
    void aLabelExcludesANode(String exclusion, boolean excluded) {
        scene.node("w2", Map.of("pool", "spot"), Map.of());
        ClusterSpec spec = spec("prune: {exclude: ['" + exclusion + "']}", "cp1", "cp2", "cp3", "w1");
        assertThat(titles(plan(PRUNE, spec)).isEmpty()).isEqualTo(excluded);
        assertThat(plan(Requests.NONE, spec).notices().isEmpty()).isEqualTo(excluded);
    }

    @Test
    void aMisspelledExclusionIsAnError() {
        assertThatThrownBy(() -> spec("prune: {exclude: ['pool in (a)']}", "cp1"))
                .hasMessageContaining("KEY=VALUE");
    }

    @Test
    void removeTakesOnlyTheNamedHostAndSaysWhatItDidNotFind() {
        scene.node("w2", Map.of(), Map.of());
        Plan plan = plan(new Requests(false, Set.of("w2", "w9"), Set.of(), false), spec("", "cp1", "cp2", "cp3"));
        assertThat(titles(plan)).isNotEmpty().allMatch(title -> title.startsWith("w2: "));
        assertThat(plan.notices().toString()).contains("Node w1 is not in the file", "named w9");
    }

    @Test
    void aHostWhoseMemberIsGoneIsStillCleaned() {
        scene.objects.put(Uncleaned.RECORD, Yaml.read("data: {e1: 192.0.2.9}"));
        assertThat(titles(plan(PRUNE, ALL))).containsExactly("e1: " + CLEAN);
    }

    @Test
    void onlyOurOwnCordonIsLifted() {
        scene.node("w1", Map.of(), Map.of(Drain.OUR_CORDON, "1"));
        assertThat(titles(plan(Requests.NONE, ALL))).containsExactly("w1: uncordon the Node");
        assertThat(titles(plan(replace("w1"), ALL))).doesNotContain("w1: uncordon the Node");
    }

    @Test
    void aPlainApplyFinishesAReplacementAndOtherPartsKeepOffTheHost() {
        scene.host("cp1").file(Intents.FOLDER + "/replace", "");
        Plan plan =
                new Planner(ALL, Parts.all(new ArtifactCache(Map.of("HOME", "/nonexistent")))).plan(scene.facts(ALL));
        assertThat(titles(plan))
                .filteredOn(title -> title.startsWith("cp1: "))
                .containsExactly(
                        "cp1: drain the Node",
                        "cp1: remove its etcd member",
                        "cp1: clean the host",
                        "cp1: delete the Node");
    }

    @Test
    void theOnlyControlPlaneAndASilentHostAreNotReplaced() {
        assertThat(plan(replace("cp1"), spec("", "cp1", "w1")).problems().toString())
                .contains("only control plane");
        scene.silent.add("w1");
        assertThat(plan(replace("w1"), ALL).problems().toString()).contains("cannot be reached");
    }

    @Test
    void aReplacementThatIsPutOffIsNotWaitedFor() {
        scene.cutPower("cp2");
        Plan plan = plan(replace("cp1"), ALL);
        assertThat(plan.hasDifferences()).isFalse();
        assertThat(plan.notices()).singleElement().asString().contains("put off until cp2");
    }

    @Test
    void replacingAHostWithoutANodeAnnouncesTheOthersRoutes() {
        scene.nodes.remove("w1");
        assertThat(plan(replace("w1"), ALL).deferred())
                .extracting(later -> later.target().toString())
                .contains("cp1", "cp2", "cp3");
    }

    @Test
    void aNodeThatCannotBeSeenKeepsItsCredentials() {
        scene.apiAnswers = false;
        Plan plan = plan(Requests.NONE, spec("", "cp1:control-plane, etcd", "cp2:control-plane, etcd", "cp3:etcd"));
        assertThat(titles(plan)).isEmpty();
        assertThat(plan.deferred()).extracting(Deferred::what).contains("the end of its Node");
    }

    @Test
    void aControlPlaneThatBecomesAWorkerKeepsItsNode() {
        assertThat(titles(plan(Requests.NONE, spec("", "cp1", "cp2", "cp3:worker", "w1"))))
                .containsExactly(
                        "cp3: take the control plane and its keys away",
                        "cp3: remove its etcd member",
                        "cp3: set etcd's data aside");
    }

    @Test
    void aControlPlaneThatKeepsOnlyEtcdIsDrainedBeforeItsKubeletChanges() {
        ClusterSpec spec = spec("", "cp1:control-plane, etcd", "cp2:control-plane, etcd", "cp3:etcd", "w1");
        Plan plan =
                new Planner(spec, Parts.all(new ArtifactCache(Map.of("HOME", "/nonexistent")))).plan(scene.facts(spec));
        assertThat(titles(plan))
                .containsSubsequence("cp3: drain the Node", "cp3: start the kubelet", "cp3: delete the Node")
                .contains("cp3: take the control plane and its keys away")
                .doesNotContain("cp3: remove its etcd member");
    }
}
