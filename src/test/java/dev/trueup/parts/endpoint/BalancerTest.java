package dev.trueup.parts.endpoint;

import static dev.trueup.parts.endpoint.EndpointScene.STABLE;
import static dev.trueup.parts.endpoint.EndpointScene.change;
import static dev.trueup.parts.endpoint.EndpointScene.script;
import static dev.trueup.parts.endpoint.EndpointScene.titles;
import static dev.trueup.parts.endpoint.EndpointScene.variables;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Host;
import dev.trueup.engine.Plan;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.LocalShell;
import dev.trueup.parts.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BalancerTest {
    private final EndpointScene scene = new EndpointScene(STABLE + ":6443");

    private void install() {
        scene.install(scene.plan(""), "w1", Balancer.DAEMON);
        scene.host("w1").reading("endpoint-address", "127.0.0.1");
    }

    @Test
    void theNameMovesToLoopbackOnlyAfterTheBalancerServes() {
        scene.host("w1").reading("endpoint-address", "192.0.2.1");
        Plan plan = scene.plan("");
        assertThat(titles(plan)).containsSubsequence("w1: start the API balancer", "w1: prepare the system");
        assertThat(titles(plan)).filteredOn(title -> title.contains("balancer")).hasSize(1);
        assertThat(change(plan, "w1", "prepare").steps().getFirst()).isInstanceOf(Await.class);
        assertThat(variables(plan, "w1", "prepare").toString()).contains("127.0.0.1 " + STABLE);
        assertThat(variables(plan, "cp2", "prepare").toString()).contains("192.0.2.2 " + STABLE);
    }

    @Test
    void aSilentControlPlaneKeepsItsBackendEvenWithoutTheApi() {
        install();
        scene.silent.add("cp3");
        scene.apiAnswers = false;
        assertThat(titles(scene.plan(""))).noneMatch(title -> title.contains("balancer"));
    }

    @Test
    void aControlPlaneThatLeavesTheFileIsDroppedByAReload() {
        install();
        scene.roles.remove("cp3");
        Change update = change(scene.plan(""), "w1", "update the API balancer");
        assertThat(update.diff()).contains("-  server cp3 192.0.2.3:6443");
        assertThat(update.disruption()).isEqualTo(Disruption.NONE);
    }

    @Test
    void aConfigurationThatIsOnlyWrittenIsADifference() {
        install();
        scene.host("w1").file("/run/trueup-balancer/balancer.cfg", "earlier");
        assertThat(change(scene.plan(""), "w1", "update").reasons())
                .containsExactly("/etc/trueup/balancer.cfg is written but not loaded");
    }

    @Test
    void aNewControlPlaneIsNotPreparedUntilItsBalancerIsGone() {
        install();
        scene.roles.put("w1", "control-plane");
        Host host = scene.situation("").hosts().getLast();
        assertThat(change(scene.plan(""), "w1", "remove the API balancer").provides())
                .contains(Stage.system(host));
    }

    @Test
    void withOneControlPlaneTheNameLeavesTheBalancerBeforeItIsRemoved() {
        install();
        scene.roles.keySet().removeAll(Set.of("cp2", "cp3"));
        Plan plan = scene.plan("");
        assertThat(titles(plan)).containsSubsequence("w1: prepare the system", "w1: remove the API balancer");
        assertThat(variables(plan, "w1", "prepare").toString()).contains("192.0.2.1 " + STABLE);
    }

    @Test
    void aFormerControlPlaneUsesAnotherUntilItsPortIsFree() {
        scene.roles.put("cp3", "worker");
        scene.host("cp3").file(Layout.manifest("kube-apiserver"), "kind: Pod");
        Plan plan = scene.plan("");
        assertThat(titles(plan)).doesNotContain("cp3: start the API balancer");
        assertThat(variables(plan, "cp3", "prepare").toString()).contains("192.0.2.1 " + STABLE);
    }

    @Test
    void aPodsCopyOfTheHostsFileIsCorrectedInPlace(@TempDir Path root) throws IOException, InterruptedException {
        install();
        scene.host("w1").reading("pod-hosts-line", "192.0.2.1 " + STABLE);
        LocalShell shell = new LocalShell(root);
        Path copy =
                Files.createDirectories(shell.path("/var/lib/kubelet/pods/one")).resolve("etc-hosts");
        Files.writeString(copy, "::1 localhost\n192.0.2.1 " + STABLE + " # trueup\n192.0.2.9 alias\n");
        Path mounted = Files.createLink(root.resolve("mounted"), copy);
        assertThat(shell.run(script(scene.plan(""), "w1", "prepare")).succeeded())
                .isTrue();
        assertThat(mounted).hasContent("::1 localhost\n127.0.0.1 " + STABLE + " # trueup\n192.0.2.9 alias\n");
    }
}
