package dev.trueup.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.lab.Await;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Nodes' labels, taints and annotations at each of the three levels, and the roles behind kubeadm's own taint. */
class NodeCases implements SettingCases {
    private static final String RECORD = "trueup.internal/marks";

    @Override
    public List<Setting> settings() {
        return List.of(forAllNodes(), forAGroup(), forOneHost(), besideMarksMadeByHand(), eviction(), roles());
    }

    @Override
    public void prepare(Cluster cluster) {
        String placement = "{\"spec\": {\"nodeName\": \"cp1\", \"terminationGracePeriodSeconds\": 1}}";
        cluster.lab()
                .kubectl(
                        "run",
                        "intolerant",
                        "--image=" + Lab.BUSYBOX_IMAGE,
                        "--overrides=" + placement,
                        "--",
                        "sleep",
                        "1d");
        cluster.lab().kubectl("wait", "--for=condition=Ready", "--timeout=2m", "pod/intolerant");
    }

    private static Setting forAllNodes() {
        List<String> all = List.of("cp1", "w1", "w2");
        return Setting.named("marks of all nodes")
                .set(
                        "nodes: {labels: {all.test/l: one}, taints: ['all.test/t=one:PreferNoSchedule'], annotations: {all.test/a: one}}",
                        cluster -> assertMarks(cluster, "all.test", "one", all))
                .change(
                        "nodes: {labels: {all.test/l: two}, taints: ['all.test/t=two:PreferNoSchedule'], annotations: {all.test/a: two}}",
                        cluster -> assertMarks(cluster, "all.test", "two", all))
                .remove(cluster -> {
                    assertMarks(cluster, "all.test", "", List.of());
                    assertThat(cluster.lab().kubectl("get", "nodes", "-o", "json"))
                            .doesNotContain(RECORD);
                });
    }

    private static Setting forAGroup() {
        String file = """
                groups:
                  marked: {labels: {group.test/l: %1$s}, taints: ['group.test/t=%1$s:PreferNoSchedule'], annotations: {group.test/a: %1$s}}
                hosts: {%2$s: {groups: [marked]}}""";
        return Setting.named("marks of a group")
                .set(file.formatted("one", "w1"), cluster -> assertMarks(cluster, "group.test", "one", List.of("w1")))
                .change(
                        file.formatted("two", "w2"),
                        cluster -> assertMarks(cluster, "group.test", "two", List.of("w2")))
                .remove(cluster -> assertMarks(cluster, "group.test", "", List.of()));
    }

    private static Setting forOneHost() {
        String file = """
                hosts:
                  cp1:
                    labels: {host.test/l: %1$s}
                    taints: [{key: host.test/t, value: %1$s, effect: PreferNoSchedule}]
                    annotations: {host.test/a: %1$s, text.test/odd: "it's \\"$(id)\\" 100%%s\\n\\\\n"}""";
        return Setting.named("marks of one host")
                .set(file.formatted("one"), cluster -> {
                    assertMarks(cluster, "host.test", "one", List.of("cp1"));
                    assertThat(node(cluster, "cp1")
                                    .at("/metadata/annotations")
                                    .path("text.test/odd")
                                    .asString())
                            .isEqualTo("it's \"$(id)\" 100%s\n\\n");
                })
                .change(file.formatted("two"), cluster -> assertMarks(cluster, "host.test", "two", List.of("cp1")))
                .remove(cluster -> assertMarks(cluster, "host.test", "", List.of()));
    }

    private static Setting besideMarksMadeByHand() {
        return Setting.named("a dropped label goes, and one made by hand stays")
                .set(
                        "hosts: {w1: {labels: {hand.test/first: a, hand.test/second: b}, taints: ['hand.test/ours:PreferNoSchedule']}}",
                        cluster -> {
                            cluster.lab().kubectl("label", "node", "w1", "hand.test/third=c");
                            cluster.lab().kubectl("taint", "node", "w1", "hand.test/theirs:PreferNoSchedule");
                            cluster.lab().kubectl("label", "node", "w1", "--overwrite", "hand.test/first=edited");
                            assertThat(cluster.plan().stdout())
                                    .contains("-label hand.test/first=edited", "+label hand.test/first=a")
                                    .doesNotContain("third", "theirs");
                            assertThat(cluster.apply()).containsExactly("w1: mark the Node");
                        })
                .change(
                        "hosts: {w1: {labels: {hand.test/first: a}}}",
                        cluster -> assertThat(marks(cluster, "w1", "hand.test"))
                                .containsExactlyInAnyOrder("label first=a", "label third=c", "taint theirs="))
                .remove(cluster -> assertThat(marks(cluster, "w1", "hand.test"))
                        .containsExactlyInAnyOrder("label third=c", "taint theirs="));
    }

    /** With a key that CoreDNS tolerates, so that the other cases are not disturbed. */
    private static Setting eviction() {
        return Setting.named("a NoExecute taint")
                .set(
                        "hosts: {cp1: {taints: ['CriticalAddonsOnly:NoExecute']}}",
                        cluster -> Await.until(
                                "the eviction",
                                Duration.ofMinutes(1),
                                () -> !cluster.lab()
                                        .kubectl("get", "pods", "-o", "name")
                                        .contains("intolerant")))
                .change(
                        "hosts: {cp1: {taints: ['CriticalAddonsOnly:NoSchedule']}}",
                        cluster -> assertThat(
                                        node(cluster, "cp1").at("/spec/taints").toString())
                                .contains("CriticalAddonsOnly")
                                .doesNotContain("NoExecute"))
                .remove(cluster -> assertThat(
                                node(cluster, "cp1").at("/spec/taints").toString())
                        .doesNotContain("CriticalAddonsOnly"));
    }

    /** The lab's file gives cp1 the role control-plane, to which these are added. */
    private static Setting roles() {
        Consumer<Cluster> tainted = cluster -> assertThat(marks(cluster, "cp1", "node-role.kubernetes.io"))
                .containsExactlyInAnyOrder("label control-plane=", "taint control-plane=");
        return Setting.named("a control plane that is also a worker")
                .set("hosts: {cp1: {roles: []}}", tainted)
                .change(
                        "hosts: {cp1: {roles: [worker]}}",
                        cluster -> assertThat(marks(cluster, "cp1", "node-role.kubernetes.io"))
                                .containsExactly("label control-plane="))
                .remove(tainted);
    }

    /** The bearers have a label, a taint and an annotation of the domain with this value, and the other Nodes none. */
    private static void assertMarks(Cluster cluster, String domain, String value, List<String> bearers) {
        List<String> wanted = List.of("label l=" + value, "taint t=" + value, "annotation a=" + value);
        for (LabHost host : cluster.lab().nodes()) {
            assertThat(marks(cluster, host.name(), domain))
                    .as(host.name())
                    .containsExactlyInAnyOrderElementsOf(bearers.contains(host.name()) ? wanted : List.of());
        }
    }

    /** "KIND NAME=VALUE" for the marks whose keys are in a domain. */
    private static List<String> marks(Cluster cluster, String name, String domain) {
        JsonNode node = node(cluster, name);
        List<String> marks = new ArrayList<>();
        for (String kind : List.of("label", "annotation")) {
            node.at("/metadata/" + kind + "s")
                    .forEachEntry((key, value) -> marks.add(kind + " " + key + "=" + value.asString()));
        }
        node.at("/spec/taints")
                .forEach(taint -> marks.add("taint " + taint.path("key").asString() + "="
                        + taint.path("value").asString("")));
        return marks.stream()
                .filter(mark -> mark.contains(" " + domain + "/"))
                .map(mark -> mark.replace(domain + "/", ""))
                .toList();
    }

    private static JsonNode node(Cluster cluster, String name) {
        return JsonMapper.shared().readTree(cluster.lab().kubectl("get", "node", name, "-o", "json"));
    }
}
