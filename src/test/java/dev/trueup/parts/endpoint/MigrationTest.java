package dev.trueup.parts.endpoint;

import static dev.trueup.parts.endpoint.EndpointScene.STABLE;
import static dev.trueup.parts.endpoint.EndpointScene.change;
import static dev.trueup.parts.endpoint.EndpointScene.kubeconfig;
import static dev.trueup.parts.endpoint.EndpointScene.problems;
import static dev.trueup.parts.endpoint.EndpointScene.script;
import static dev.trueup.parts.endpoint.EndpointScene.titles;
import static dev.trueup.parts.endpoint.EndpointScene.variables;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Deferred;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.EndpointNames;
import dev.trueup.parts.LocalShell;
import dev.trueup.parts.Membership;
import dev.trueup.parts.ProxyVariables;
import dev.trueup.parts.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationTest {
    private static final String NEW = "endpoint: {address: new.test}\n";
    private static final String VIP = "endpoint: {virtualIp: 192.0.2.100}\n";

    private EndpointScene scene = new EndpointScene("old.test:6443", STABLE, "new.test");

    private void finishMove(String endpoint) {
        scene.pointKubeconfigsAt(endpoint);
        scene.publish(endpoint);
        scene.host("w1").file(Layout.ENDPOINT_MOVED, "old.test\n");
    }

    @Test
    void nothingIsRepointedBeforeTheEndpointAnswersAndKubeProxyWaitsForTheKubelets() {
        Plan plan = scene.plan(NEW);
        assertThat(titles(plan))
                .containsSubsequence("cluster: wait for new.test:6443", "cp1: point its kubeconfigs at new.test:6443")
                .containsSubsequence("cluster: wait for new.test:6443", "w1: point its kubeconfigs at new.test:6443")
                .noneMatch(title -> title.contains("kube-proxy"));
        assertThat(change(plan, "cp1", "point").provides()).contains(Stage.ENDPOINT);
        assertThat(plan.deferred()).extracting(Deferred::after).contains("every kubelet uses the endpoint");
    }

    @Test
    void anOldServerIsNoFlawOfTheCredentials() {
        Situation situation = scene.situation(NEW);
        assertThat(Membership.kubeletFlaw(situation, situation.workersOnly().getFirst()))
                .isEmpty();
    }

    @Test
    void repointingChangesOnlyTheServerAndRecordsTheFormer(@TempDir Path root)
            throws IOException, InterruptedException {
        LocalShell shell = new LocalShell(root);
        Path file = shell.path(Layout.KUBELET_CONF);
        Files.createDirectories(shell.path(Layout.CONFIG));
        Files.writeString(file, kubeconfig("old.test:6443"));
        assertThat(shell.run(script(scene.plan("endpoint: {address: '[2001:db8::9]:443'}"), "w1", "point"))
                        .succeeded())
                .isTrue();
        assertThat(file).hasContent(kubeconfig("[2001:db8::9]:443"));
        assertThat(shell.path(Layout.ENDPOINT_MOVED)).content().endsWith("\nold.test\n");
        assertThat(Files.getLastModifiedTime(shell.path(Layout.ENDPOINT_MOVED)))
                .isGreaterThanOrEqualTo(Files.getLastModifiedTime(file));
    }

    @Test
    void theFormerNameIsRecordedForASilentNodeEvenIfNoKubeletMoves() {
        scene.host("cp1").file(Layout.KUBELET_CONF, kubeconfig("192.0.2.1:6443"));
        assertThat(variables(scene.plan(NEW), "cp1", "point")).containsEntry("record", "");
        scene.silent.add("w1");
        assertThat(variables(scene.plan(NEW), "cp1", "point")).containsEntry("record", Layout.ENDPOINT_MOVED);
    }

    @Test
    void theOldNameStaysInCertificatesAndNoProxyUntilNothingMayUseIt() {
        String proxied = NEW + "proxy: {https: 'http://proxy.test:3128'}";
        assertThat(EndpointNames.required(scene.situation(NEW))).containsExactly("new.test", STABLE);
        assertThat(ProxyVariables.of(scene.situation(proxied)).get("NO_PROXY")).contains(",new.test,", ",old.test,");

        scene.pointKubeconfigsAt("new.test:6443");
        assertThat(EndpointNames.tolerated(scene.situation(NEW))).containsExactly("old.test");

        finishMove("new.test:6443");
        assertThat(EndpointNames.tolerated(scene.situation(NEW))).isEmpty();
        assertThat(ProxyVariables.of(scene.situation(proxied)).get("NO_PROXY")).doesNotContain("old.test");

        scene.silent.add("cp3");
        assertThat(EndpointNames.tolerated(scene.situation(NEW))).containsExactly("old.test");
        assertThat(scene.plan(NEW).notices().toString()).contains("old.test is kept", "cp3");
        assertThat(scene.plan(NEW).deferred()).noneMatch(later -> later.what().contains("former"));
    }

    @Test
    void aKubeconfigCannotTalkANameIntoTheCertificate() {
        scene.host("w1").file(Layout.KUBELET_CONF, kubeconfig("bank.test:443"));
        assertThat(EndpointNames.tolerated(scene.situation("endpoint: {address: old.test}")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"unresolved, cannot be resolved", "silent, does not lead to the API", "foreign, not this cluster's"})
    void anEndpointThatLeadsElsewhereFailsACheck(String state, String message) {
        scene.host("w1").reading("endpoint-state", "unnamed");
        assertThat(problems(scene.plan(NEW))).isEmpty();
        scene.host("w1").reading("endpoint-state", state);
        assertThat(problems(scene.plan(NEW))).contains("new.test:6443", message);
    }

    @Test
    void withoutTheApiNothingMoves() {
        scene.apiAnswers = false;
        assertThat(titles(scene.plan(NEW))).noneMatch(title -> title.contains("new.test"));
    }

    @Test
    void theBalancerStaysUntilTheMoveIsThrough() {
        scene = new EndpointScene(STABLE + ":6443");
        scene.install(scene.plan(""), "w1", Balancer.DAEMON);
        scene.host("w1").reading("endpoint-address", "127.0.0.1");
        assertThat(titles(scene.plan(NEW))).noneMatch(title -> title.contains("balancer"));
        finishMove("new.test:6443");
        assertThat(titles(scene.plan(NEW))).contains("w1: remove the API balancer");
    }

    @Test
    void aFormerVirtualIpIsOfferedBesideTheNewOneUntilTheMoveIsThrough() {
        scene = new EndpointScene("192.0.2.100:6443", STABLE);
        scene.install(scene.plan(VIP), "cp1", VirtualIp.DAEMON);
        String next = "endpoint: {virtualIp: 192.0.2.101}";
        assertThat(variables(scene.plan(next), "cp1", "update").toString())
                .contains("192.0.2.100/32 dev eth0", "192.0.2.101/32 dev eth0", "192.0.2.3 # cp3");
        assertThat(titles(scene.plan(NEW))).doesNotContain("cp1: remove the virtual IP");

        finishMove("192.0.2.101:6443");
        assertThat(variables(scene.plan(next), "cp1", "update").toString()).doesNotContain("192.0.2.100");

        finishMove("new.test:6443");
        assertThat(titles(scene.plan(NEW))).contains("cp1: remove the virtual IP");
        scene.host("w1").reading("endpoint-peer", "192.0.2.100");
        assertThat(titles(scene.plan(NEW))).doesNotContain("cp1: remove the virtual IP");
    }

    @Test
    void aFormerVirtualIpStaysWhileNobodyKnowsWhereTheNameLeads() {
        scene = new EndpointScene("new.test:6443", STABLE);
        scene.install(scene.plan("endpoint: {address: new.test, virtualIp: 192.0.2.100}"), "cp1", VirtualIp.DAEMON);
        assertThat(titles(scene.plan(NEW))).contains("cp1: remove the virtual IP");
        scene.host("w1").reading("endpoint-state", "silent");
        assertThat(titles(scene.plan(NEW))).doesNotContain("cp1: remove the virtual IP");
    }

    @Test
    void aVirtualIpMustBeFreeAndOnANetworkOfEachControlPlane() {
        assertThat(problems(scene.plan(VIP))).isEmpty();
        assertThat(problems(scene.plan("endpoint: {virtualIp: 198.51.100.9}"))).contains("in none of its networks");
        assertThat(problems(scene.plan("endpoint: {virtualIp: 198.51.100.9, interface: eth0}")))
                .isEmpty();
        assertThat(problems(scene.plan("endpoint: {virtualIp: 192.0.2.100, interface: eth7}")))
                .contains("no device eth7");
        scene.host("cp2").reading("vip-answers", "yes");
        assertThat(problems(scene.plan(VIP))).contains("already answers at 192.0.2.100");
    }
}
