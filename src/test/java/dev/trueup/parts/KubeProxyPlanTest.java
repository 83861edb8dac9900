package dev.trueup.parts;

import static dev.trueup.parts.AddonScene.given;
import static dev.trueup.parts.AddonScene.problems;
import static dev.trueup.parts.AddonScene.titles;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Plan;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Yaml;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class KubeProxyPlanTest {
    private static final ObjectRef DAEMON_SET = Addon.KUBE_PROXY.workload();
    private static final ObjectRef CONFIG = Addon.KUBE_PROXY.config();
    private static final String ENV = "/spec/template/spec/containers/0/env";
    private static final String PROXY = "proxy: {https: 'http://me:a$b@proxy.example:3128'}\n";
    private static final String REPLACED = "kubeProxy: {mode: disabled, replacement: kube-system/router}";

    private final AddonScene scene = new AddonScene();

    private ObjectNode replacement(int ready) {
        ObjectNode daemonSet = AddonScene.object(ObjectRef.system("DaemonSet", "router"));
        daemonSet.putObject("status").put("numberReady", ready);
        scene.store(daemonSet);
        return daemonSet;
    }

    private void finishRollout() {
        scene.live(DAEMON_SET).withObject("/spec/updateStrategy").put("type", "RollingUpdate");
    }

    @Test
    void whatKubeadmMadeIsLeftAlone() {
        Plan plan = scene.plan("");
        assertThat(plan.hasDifferences()).isFalse();
        assertThat(plan.symptoms()).isEmpty();
    }

    @Test
    void proxyVariablesAreEscapedMayStandInAnyOrderAndLeaveAgain() {
        scene.apply(PROXY);
        finishRollout();
        ArrayNode env = scene.live(DAEMON_SET).withArray(ENV);
        assertThat(env.toString()).contains("me:a$$b@", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy");

        env.add(env.remove(1));
        assertThat(scene.plan(PROXY).changes()).isEmpty();

        scene.apply("");
        assertThat(scene.live(DAEMON_SET).at(ENV)).hasSize(1);
    }

    @Test
    void aPodWithOtherVariablesThanItsTemplateIsReplaced() {
        ObjectNode pod = AddonScene.object(ObjectRef.system("Pod", "kube-proxy-w1"));
        pod.set("spec", Yaml.read("containers: [{env: [{name: NO_PROXY, value: stale}]}]"));
        scene.store(pod);
        assertThat(given(scene.plan(""), "doomed")).containsExactly("kube-proxy-w1");
    }

    @Test
    void severalChangesMakeOneRolloutWithTheFirstNodeAlone() {
        Stream.of("w2", "w3", "w4").forEach(scene::node);
        scene.rendered(CONFIG).putObject("data").put("config.conf", "mode: nftables");
        Plan plan = scene.plan(PROXY + "rollout: {maxUnavailable: 3}");
        assertThat(titles(plan)).containsExactly("cluster: update kube-proxy");
        assertThat(given(plan, "nodes")).containsExactly("cp1", "w1 w2 w3", "w4");
        assertThat(given(plan, "last")).containsExactly("false", "false", "true");
        assertThat(given(plan, "updates").getFirst()).contains("nftables", "OnDelete");
    }

    @Test
    void aConfigurationThatWasWrittenButNotLoadedIsNoProvenFallback() {
        scene.writtenLateBy(CONFIG, "trueup");
        Plan plan = scene.plan("");
        assertThat(titles(plan)).containsExactly("cluster: restart kube-proxy");
        assertThat(given(plan, "proven")).containsOnly("false");
    }

    @Test
    void aNodeWithoutAPodNetworkIsRolledAndOneThatIsSilentIsWaitedFor() {
        scene.writtenLateBy(CONFIG, "trueup");
        scene.readiness("cp1", "False");
        scene.readiness("w1", "Unknown");
        Plan plan = scene.plan("");
        assertThat(given(plan, "nodes")).containsExactly("cp1");
        assertThat(plan.deferred()).hasSize(1);
    }

    @Test
    void afterARollbackThePodsThatWereSparedAreCurrent() {
        scene.storeAll(given(scene.apply(PROXY), "fallback").getFirst());
        scene.writtenLateBy(CONFIG, "trueup");
        finishRollout();
        assertThat(scene.plan("").changes()).isEmpty();
    }

    @Test
    void disablingNeedsAReplacementThatIsReadyEverywhere() {
        assertThat(problems(scene.plan("kubeProxy: {mode: disabled}"))).contains("kubeProxy.replacement: none");
        assertThat(problems(scene.plan(REPLACED))).contains("does not exist");
        replacement(1);
        assertThat(problems(scene.plan(REPLACED))).contains("ready on 1 of 2 nodes");
        assertThat(scene.plan(REPLACED).changes()).isEmpty();
    }

    @Test
    void disablingRemovesTheObjectsAndThenTheRulesButNotWhatTheReplacementMounts() {
        replacement(2).set("spec", Yaml.read("template: {spec: {volumes: [{configMap: {name: kube-proxy}}]}}"));
        scene.w1.reading("proxy-rules", "iptables");
        Plan plan = scene.plan(REPLACED);
        assertThat(titles(plan)).containsExactly("cluster: remove kube-proxy", "w1: remove kube-proxy's old rules");
        assertThat(plan.changes().getLast().follows())
                .containsAnyElementsOf(plan.changes().getFirst().provides());
        assertThat(given(plan, "objects").getFirst())
                .startsWith("DaemonSet/kube-proxy")
                .doesNotContain("ConfigMap");
    }

    @Test
    void rulesStayWithoutAReplacementAndUnderAnotherKubeProxy() {
        scene.live.remove(DAEMON_SET);
        scene.w1.reading("proxy-rules", "iptables");
        assertThat(scene.plan("kubeProxy: {mode: disabled}").hasDifferences()).isFalse();
        replacement(2);
        scene.w1.reading("proxy-process", "yes");
        assertThat(titles(scene.plan(REPLACED))).containsExactly("cluster: remove kube-proxy");
    }

    @Test
    void ipvsLoadsItsModulesFirstAndDropsTheRulesOfIptablesLast() {
        String ipvs = "kubeProxy: {mode: ipvs, config: {ipvs: {scheduler: lc}}}";
        scene.rendered(CONFIG).putObject("data").put("config.conf", "mode: ipvs");
        scene.w1.reading("ipvs-unloaded", "ip_vs_lc").reading("proxy-rules", "iptables");
        Plan plan = scene.plan(ipvs);
        assertThat(titles(plan))
                .containsSubsequence(
                        "w1: load the IPVS modules", "cluster: update kube-proxy", "w1: remove kube-proxy's old rules");
        assertThat(given(plan, "path_0")).containsOnly("/etc/modules-load.d/trueup-ipvs.conf");
        assertThat(given(plan, "modules")).contains("ip_vs_lc");

        scene.cp1.reading("ipvs-unavailable", "ip_vs");
        assertThat(problems(scene.plan(ipvs))).contains("its kernel lacks: ip_vs");
    }
}
