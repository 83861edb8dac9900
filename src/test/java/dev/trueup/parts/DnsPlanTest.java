package dev.trueup.parts;

import static dev.trueup.parts.AddonScene.given;
import static dev.trueup.parts.AddonScene.problems;
import static dev.trueup.parts.AddonScene.titles;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Disruption;
import dev.trueup.engine.Plan;
import dev.trueup.facts.ObjectRef;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class DnsPlanTest {
    private static final ObjectRef DEPLOYMENT = Addon.COREDNS.workload();
    private static final ObjectRef CONFIG = Addon.COREDNS.config();
    private static final String RESOURCES = "/spec/template/spec/containers/0/resources";
    private static final String KUBELET_CONFIG = "/var/lib/kubelet/config.yaml";
    private static final String CACHED = "dns: {nodeLocal: {enabled: true}}";

    private final AddonScene scene = new AddonScene();

    private String corefile() {
        return scene.live(CONFIG).at("/data/Corefile").asString();
    }

    @Test
    void tuningByHandSurvivesSettingsThatComeAndGo() {
        String tuned =
                "a.example {\n    forward . 192.0.2.9\n}\n" + AddonScene.COREFILE.replace("ready", "ready\n    log");
        scene.live(CONFIG).withObject("/data").put("Corefile", tuned).put("zone", "text");
        scene.writtenLateBy(CONFIG, "kubectl-edit");
        scene.live(DEPLOYMENT).withObject("/spec").put("replicas", 5);
        scene.live(DEPLOYMENT).withObject(RESOURCES + "/requests").put("cpu", "300m");
        assertThat(scene.plan("").changes()).isEmpty();

        scene.apply(
                "dns: {upstreams: [192.0.2.53, '[2001:db8::1]:54'], blocks: 'b.example { whoami }', resources: {limits: {memory: 1Gi}}}");
        assertThat(corefile())
                .contains("log", "forward . 192.0.2.9\n", "forward . 192.0.2.53 [2001:db8::1]:54 {", "whoami");
        assertThat(scene.live(DEPLOYMENT).at(RESOURCES).toString()).contains("300m", "1Gi");

        scene.apply("");
        assertThat(corefile()).isEqualTo(tuned);
        assertThat(scene.live(CONFIG).at("/data/zone").asString()).isEqualTo("text");
        assertThat(scene.live(DEPLOYMENT).at(RESOURCES).toString()).contains("300m", "170Mi");
        assertThat(scene.live(DEPLOYMENT).at("/spec/replicas").asInt()).isEqualTo(5);
        assertThat(scene.plan("").changes()).isEmpty();
    }

    @Test
    void replicasRestartNothingAreDefendedAndReturnToKubeadms() {
        ObjectNode annotations = scene.live(DEPLOYMENT).withObject("/spec/template/metadata/annotations");
        annotations.put("kubectl.kubernetes.io/restartedAt", "earlier");
        assertThat(scene.apply("dns: {replicas: 3}").changes().getFirst().disruption())
                .isEqualTo(Disruption.NONE);
        assertThat(scene.live(DEPLOYMENT).at("/spec/template/metadata/annotations"))
                .isEqualTo(annotations);

        scene.live(DEPLOYMENT).withObject("/spec").put("replicas", 7);
        assertThat(scene.apply("dns: {replicas: 3}").changes().getFirst().diff())
                .contains("-  replicas: 7", "+  replicas: 3");

        scene.apply("");
        assertThat(scene.live(DEPLOYMENT).at("/spec/replicas").asInt()).isEqualTo(2);
    }

    @Test
    void amountsAreComparedByValueAndMustFitTheirLimits() {
        String file = "dns: {resources: {requests: {cpu: 0.5}, limits: {memory: 1024Mi}}}";
        scene.apply(file);
        scene.live(DEPLOYMENT).withObject(RESOURCES + "/requests").put("cpu", "500m");
        scene.live(DEPLOYMENT).withObject(RESOURCES + "/limits").put("memory", "1Gi");
        assertThat(scene.plan(file).changes()).isEmpty();
        assertThat(problems(scene.plan("dns: {resources: {requests: {memory: 0.2Gi}}}")))
                .contains("with a limit of 170Mi");
    }

    @Test
    void whatAPatchAddedLeavesWithIt() {
        ObjectNode pod = scene.rendered(DEPLOYMENT).withObject("/spec/template/spec");
        pod.put("hostUsers", true);
        scene.apply(
                "kubeadm: {patches: [{target: corednsdeployment, patch: {spec: {template: {spec: {hostUsers: true}}}}}]}");
        assertThat(scene.live(DEPLOYMENT).toString()).contains("hostUsers");
        pod.remove("hostUsers");
        scene.apply("");
        assertThat(scene.live(DEPLOYMENT).toString()).doesNotContain("hostUsers");
    }

    @Test
    void resourcesGoToCoreDnsAndNotToASidecarBeforeIt() {
        String containers = "/spec/template/spec/containers";
        scene.rendered(DEPLOYMENT).withArray(containers).insertObject(0).put("name", "sidecar");
        scene.apply("dns: {resources: {limits: {cpu: 2}}}");
        assertThat(scene.live(DEPLOYMENT).at(containers + "/0").has("resources"))
                .isFalse();
        assertThat(scene.live(DEPLOYMENT)
                        .at(containers + "/1/resources/limits/cpu")
                        .asString())
                .isEqualTo("2");
        scene.apply("");
        assertThat(scene.live(DEPLOYMENT).at(containers + "/1/resources/limits").has("cpu"))
                .isFalse();
    }

    @Test
    void aCorefileOfOursThatIsNewerThanAPodIsNotLoaded() {
        scene.writtenLateBy(CONFIG, "trueup");
        assertThat(titles(scene.plan(""))).containsExactly("cluster: restart coredns");
    }

    @Test
    void aLonePodEndsOnlyWhenItsSuccessorIsReady() {
        Plan plan = scene.plan("dns: {replicas: 1, upstreams: [192.0.2.53]}");
        assertThat(given(plan, "updates").getFirst()).contains("\"maxUnavailable\":0");
        assertThat(given(plan, "resume").getFirst()).doesNotContain("maxUnavailable");
    }

    @Test
    void disablingRemovesKubeadmsCoreDnsAndNoOther() {
        assertThat(given(scene.plan("dns: {disabled: true}"), "objects").getFirst())
                .hasLineCount(6);
        scene.writtenLateBy(DEPLOYMENT, "helm");
        assertThat(scene.plan("dns: {disabled: true}").changes()).isEmpty();
    }

    @Test
    void theCacheAnswersBeforeKubeletsHandItOut() {
        Plan plan = scene.plan(CACHED);
        assertThat(titles(plan))
                .containsSubsequence("w1: add the DNS cache's address", "cluster: install trueup-dns-cache");
        assertThat(plan.changes().getLast().provides()).contains(Stage.DNS_FOR_PODS);
        assertThat(plan.changes()).noneMatch(change -> change.follows().contains(Stage.API));
    }

    @Test
    void theCacheLeavesAfterTheKubeletsAndThePods() {
        scene.apply(CACHED);
        scene.w1.reading("cache-address", "169.254.20.10").file(KUBELET_CONFIG, "clusterDNS: [169.254.20.10]");
        assertThat(scene.plan("").deferred()).isNotEmpty();
        assertThat(titles(scene.plan(""))).noneMatch(title -> title.contains("remove"));

        scene.w1.file(KUBELET_CONFIG, "clusterDNS: [10.96.0.10]");
        assertThat(titles(scene.plan("")))
                .containsExactly("cluster: remove trueup-dns-cache", "w1: remove the DNS cache's address");

        scene.w1.reading("asks-169.254.20.10", "shop/web");
        assertThat(titles(scene.plan(""))).noneMatch(title -> title.contains("remove"));
        assertThat(scene.plan("").notices().toString()).contains("shop/web");
        assertThat(given(scene.plan("dns: {nodeLocal: {enabled: true, address: 169.254.1.1}}"), "updates")
                        .getFirst())
                .contains("bind 169.254.1.1 169.254.20.10");
    }
}
