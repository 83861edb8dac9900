package dev.trueup.cli;

import static dev.trueup.cli.Plans.change;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Problem;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PlanTextTest {
    private final PlanText text = new PlanText(Plans.HOSTS, Style.PLAIN, Plans.SCRUB);

    @Test
    void anEmptyPlanIsOneLine() {
        assertThat(text.render(Plans.EMPTY)).isEqualTo("No changes.\n");
    }

    @Test
    void showsSharedChangesOnceInTheFilesOrderWithTheClusterLast() {
        Findings findings = Plans.findings(
                Change.on(Target.CLUSTER, "Create kube-proxy").because("its DaemonSet is missing"),
                change("w1", "Install runc"),
                change("w2", "Install runc"),
                change("cp1", "Configure the kubelet")
                        .diff("-maxPods: 110\n+maxPods: 200\n")
                        .restarts("kubelet")
                        .needsConsent("new-keys"),
                change("cp1", "Install runc"));
        findings.defer(Target.host("w1"), "Add routes", "the join", Disruption.NONE);
        findings.failCheck(Target.host("w1"), "port 10250 is taken\nby nginx");
        findings.failCheck(Target.host("w2"), "port 10250 is taken\nby nginx");
        findings.notice(Target.CLUSTER, "one control plane");

        assertThat(text.render(findings.toPlan(Map.of()))).isEqualTo("""
                cp1, w2, w1
                  * Install runc
                      it is missing

                cp1
                  * Configure the kubelet
                      it is missing
                      | -maxPods: 110
                      | +maxPods: 200
                      restarts kubelet
                      needs --allow new-keys

                w1
                  ? Add routes: known after the join

                cluster
                  * Create kube-proxy
                      its DaemonSet is missing

                Failed checks
                  w2, w1: port 10250 is taken
                      by nginx

                Notices
                  cluster: one control plane

                Plan: 5 changes (1 with a restart), 1 more known later. 2 failed checks.
                """);
    }

    @Test
    void changesThatDifferOnlyInTheirDiffsStayApart() {
        Plan plan = Plans.of(
                change("w1", "Write").diff("+a\n"), change("w2", "Write").diff("+b\n"));

        assertThat(text.render(plan)).containsSubsequence("w2\n", "+b", "w1\n", "+a");
    }

    @Test
    void aRefusalIsNotMistakenForAgreement() {
        Findings findings = Plans.findings();
        findings.refuse(Target.CLUSTER, "the pod range cannot change");

        assertThat(text.render(findings.toPlan(Map.of("w1", "no route"))))
                .contains("Refused\n  cluster: the pod range", "Unreachable\n  w1: no route")
                .endsWith("No changes are possible. 1 refusal, 1 unreachable host.\n");
    }

    @Test
    void everyKindOfProblemIsShown() {
        for (Problem.Kind kind : Problem.Kind.values()) {
            Plan plan = Plans.EMPTY.withProblems(List.of(new Problem(kind, Target.host("w1"), "trouble")));

            assertThat(text.render(plan)).contains("  w1: trouble\n");
        }
    }

    @Test
    void listsWhatTheLimitLeavesOut() {
        Plan plan = new Scope(Set.of(Target.host("w2")), Set.of()).narrow(Plans.of(change("w1", "Join")));

        assertThat(text.render(plan))
                .isEqualTo(
                        "Left out by --limit or --only\n  w1: Join\n\nNo changes. 1 change left out by --limit or --only.\n");
    }

    @Test
    void coloursDiffs() {
        Plan plan = Plans.of(change("w1", "Write").diff("-a\n+b\n"));

        assertThat(new PlanText(Plans.HOSTS, new Style(true), Plans.SCRUB).render(plan))
                .contains("\033[31m-a\033[0m", "\033[32m+b\033[0m");
    }

    @Test
    void neitherTextNorJsonHoldsSecretsOrControls() {
        Findings findings = Plans.findings(
                change("w1", "Write\033[2J\007").because("t0\033[1mken\r").diff("+t0ken\033]0;title\007\n"));
        findings.failCheck(Target.CLUSTER, "said hunter2");
        Plan plan = findings.toPlan(Map.of("w2", "said hunter2"));

        assertThat(text.render(plan)).contains("* Write\n", "| +***\n").doesNotContain("ken", "hunter2", "\033", "\r");
        assertThat(new PlanJson(Plans.SCRUB).render(plan).toString()).doesNotContain("ken", "hunter2", "u001");
    }

    @Test
    void jsonListsEachTargetsChangeOnItsOwn() {
        Plan plan = Plans.of(change("w1", "Join"), change("w2", "Join").disrupts(Disruption.QUORUM_MEMBER, "etcd"));

        JsonNode json = new PlanJson(Plans.SCRUB).render(plan);

        assertThat(json.path("hasDifferences").asBoolean()).isTrue();
        assertThat(json.at("/changes/1").toString()).isEqualTo("""
                {"target":"w2","title":"Join","reasons":["it is missing"],"diff":"",\
                "disruption":"quorum-member","restarts":["etcd"],"consent":null}""");
    }
}
