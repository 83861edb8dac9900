package dev.trueup.engine;

import static dev.trueup.engine.Quiet.change;
import static dev.trueup.engine.Quiet.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Seen;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScopeTest {
    private static final Milestone JOINED = new Milestone("joined", Target.CLUSTER);
    private static final ClusterSpec SPEC = Seen.spec("");

    private static Scope limit(String host) {
        return Scope.of(SPEC, List.of(host));
    }

    @Test
    void aCleanupStaysOnlyWithWhatItCleansUpAfter() {
        Plan plan = plan(
                change("w1", "join").provides(JOINED),
                Change.on(Target.CLUSTER, "clean").because("a test").cleansUpAfter(JOINED),
                Change.on(Target.CLUSTER, "add-on").because("a test"));
        assertThat(limit("w1").narrow(plan).changes()).extracting(Change::title).containsExactly("join", "clean");
        assertThat(limit("cp1").narrow(plan).changes())
                .extracting(Change::title)
                .containsExactly("add-on");
        assertThat(limit("cp1").narrow(plan).leftOut())
                .extracting(Change::title)
                .containsExactly("join", "clean");
    }

    @Test
    void aPrerequisiteThatIsLeftOutFailsACheck() {
        Plan plan = plan(
                change("cp1", "start").provides(JOINED), change("w1", "join").follows(JOINED));
        assertThat(limit("w1").narrow(plan).problems())
                .extracting(Problem::message)
                .containsExactly("\"join\" must follow \"start\" on cp1, which --limit leaves out");
    }

    @Test
    void aPrecautionThatIsLeftOutDoesNot() {
        Milestone revived = new Milestone("revived", Target.CLUSTER, Milestone.Need.PRECAUTION);
        Plan plan = plan(
                change("w1", "start").provides(revived),
                change("cp1", "restart").follows(revived));
        assertThat(limit("cp1").narrow(plan).problems()).isEmpty();
    }

    @Test
    void aRestartNeedsNothingThatIsLeftOut() {
        Plan plan = plan(
                change("cp1", "install").provides(JOINED),
                change("w1", "restart").restarts("it").follows(JOINED));
        assertThat(limit("w1").narrow(plan).problems()).isEmpty();
    }

    @Test
    void aStrictMilestoneBindsARestartToo() {
        Milestone strict = new Milestone("strict", Target.CLUSTER, Milestone.Need.STRICT);
        Plan plan = plan(
                change("cp1", "update").restarts("it").provides(strict),
                change("w1", "restart").restarts("it").follows(strict));
        assertThat(limit("w1").narrow(plan).problems()).hasSize(1);
    }

    @Test
    void aPartMayBeSpelledLikeItsField() {
        List<String> parts = List.of("dns", "kube-proxy");
        assertThat(Scope.EVERYTHING.only(parts, List.of("kubeProxy")).parts()).containsExactly("kube-proxy");
        assertThatThrownBy(() -> Scope.EVERYTHING.only(parts, List.of("")))
                .hasMessageContaining("the parts are dns, kube-proxy");
    }

    @Test
    void anUnknownHostIsAnError() {
        assertThatThrownBy(() -> limit("w9")).hasMessageContaining("the file's hosts are cp1, w1");
    }
}
