package dev.trueup.workflow;

import static dev.trueup.workflow.MembersScene.titles;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Plan;
import dev.trueup.engine.Scope;
import dev.trueup.spec.ClusterSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResetTest {
    private static final ClusterSpec SPEC = MembersScene.spec("", "cp1", "cp2", "cp3", "w1");

    private final MembersScene scene = new MembersScene();

    private Plan reset(String... limit) {
        return Reset.plan(SPEC, scene.facts(SPEC), Scope.of(SPEC, List.of(limit)));
    }

    private static List<String> reasons(Plan plan) {
        return plan.changes().stream()
                .flatMap(change -> change.reasons().stream())
                .toList();
    }

    @Test
    void aWholeResetLosesEveryObjectAndRemovesNoMember() {
        assertThat(titles(reset())).hasSize(4).allMatch(title -> title.endsWith("remove Kubernetes"));
        assertThat(reasons(reset())).anyMatch(reason -> reason.contains("every object"));
    }

    @Test
    void oneMemberOfSeveralLeavesEtcdFirst() {
        assertThat(titles(reset("cp2"))).containsExactly("cp2: remove its etcd member", "cp2: remove Kubernetes");
        assertThat(reasons(reset("cp2"))).noneMatch(reason -> reason.contains("every object"));
    }

    @Test
    void aMemberThatIsDownGoesBeforeOneThatIsUp() {
        scene.down.add("cp3");
        assertThat(titles(reset("cp2", "cp3")))
                .containsSubsequence("cp3: remove its etcd member", "cp2: remove its etcd member");
    }

    @Test
    void aMemberThatTheQuorumNeedsIsRefused() {
        scene.cutPower("cp3");
        assertThat(reset("cp2").problems()).singleElement().asString().contains("no quorum");
    }
}
