package dev.trueup.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.lab.Await;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What all four static pods have: flags, variables, volumes, resources, feature gates and patches. */
final class ComponentCases implements SettingCases {
    @Override
    public void prepare(Cluster cluster) {
        cluster.lab().host("cp1").run("mkdir -p /srv/one && echo one >/srv/one/word && echo two >/srv/two");
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                basics("apiServer", "kube-apiserver", "max-requests-inflight"),
                basics("controllerManager", "kube-controller-manager", "terminated-pod-gc-threshold"),
                basics("scheduler", "kube-scheduler", "kube-api-burst"),
                basics("etcd", "etcd", "snapshot-count"),
                gate("apiServer", "kube-apiserver"),
                gate("controllerManager", "kube-controller-manager"),
                gate("scheduler", "kube-scheduler"),
                Setting.named("a moved health endpoint")
                        .set(
                                "scheduler: {args: {bind-address: 10.77.0.11}}",
                                cluster -> assertThat(listeners(cluster)).contains("10.77.0.11:10259"))
                        .change(
                                "scheduler: {args: {bind-address: 0.0.0.0, secure-port: 10359}}",
                                cluster -> assertThat(listeners(cluster)).contains("*:10359"))
                        .remove(cluster -> assertThat(listeners(cluster)).contains("127.0.0.1:10259")),
                Setting.named("patches")
                        .set(
                                "kubeadm: {patches: [{target: kube-scheduler, type: strategic, patch: {metadata: {annotations: {patched: first}}}}]}",
                                cluster -> awaitPatched(cluster, "kube-scheduler-cp1=first"))
                        .change(
                                "kubeadm: {patches: [{target: etcd, type: json, patch: [{op: add, path: /metadata/annotations/patched, value: second}]}]}",
                                cluster -> awaitPatched(cluster, "etcd-cp1=second"))
                        .remove(cluster -> awaitPatched(cluster, "")));
    }

    private static Setting basics(String section, String pod, String flag) {
        String yaml = """
                %s:
                  args: {%s: %s}
                  env: {GREETING: '%s'}
                  volumes: [%s]
                  resources: {requests: {cpu: %s}, limits: {memory: %s}}
                """;
        String hostile = "$(HOME) $$ \"a\" `b` \\c; #d";
        return Setting.named(section)
                .set(
                        yaml.formatted(
                                section,
                                flag,
                                4321,
                                hostile,
                                "{name: one, hostPath: /srv/one, mountPath: /one, readOnly: true, pathType: Directory}",
                                "300m",
                                "4Gi"),
                        cluster -> {
                            assertThat(proc(cluster, pod, "cmdline")).contains("--" + flag + "=4321");
                            assertThat(proc(cluster, pod, "environ")).contains("GREETING=" + hostile);
                            assertThat(proc(cluster, pod, "root/one/word")).containsExactly("one");
                            assertThat(proc(cluster, pod, "mounts"))
                                    .anyMatch(line -> line.matches("\\S+ /one \\S+ ro,.*"));
                            assertThat(limits(cluster, pod)).isEqualTo("307 " + (4L << 30));
                        })
                .change(
                        yaml.formatted(
                                section,
                                flag,
                                5432,
                                "second",
                                "{name: two, hostPath: /srv/two, mountPath: /two, readOnly: false, pathType: File}",
                                "200m",
                                "3Gi"),
                        cluster -> {
                            assertThat(proc(cluster, pod, "cmdline")).contains("--" + flag + "=5432");
                            assertThat(proc(cluster, pod, "environ")).contains("GREETING=second");
                            assertThat(proc(cluster, pod, "root/two")).containsExactly("two");
                            assertThat(proc(cluster, pod, "mounts"))
                                    .anyMatch(line -> line.matches("\\S+ /two \\S+ rw,.*"))
                                    .noneMatch(line -> line.contains(" /one "));
                            assertThat(limits(cluster, pod)).isEqualTo("204 " + (3L << 30));
                        })
                .remove(cluster -> {
                    assertThat(proc(cluster, pod, "cmdline")).noneMatch(word -> word.endsWith("=5432"));
                    assertThat(proc(cluster, pod, "environ")).noneMatch(line -> line.startsWith("GREETING"));
                    assertThat(proc(cluster, pod, "mounts")).noneMatch(line -> line.contains(" /two "));
                    assertThat(limits(cluster, pod)).endsWith(" none");
                });
    }

    private static Setting gate(String section, String pod) {
        String yaml = section + ": {featureGates: {ContextualLogging: %s}}";
        return Setting.named(section + ".featureGates")
                .set(
                        yaml.formatted(false),
                        cluster -> assertThat(proc(cluster, pod, "cmdline"))
                                .contains("--feature-gates=ContextualLogging=false"))
                .change(
                        yaml.formatted(true),
                        cluster -> assertThat(proc(cluster, pod, "cmdline"))
                                .contains("--feature-gates=ContextualLogging=true"))
                .remove(cluster -> assertThat(proc(cluster, pod, "cmdline"))
                        .noneMatch(word -> word.startsWith("--feature-gates")));
    }

    private static List<String> proc(Cluster cluster, String pod, String file) {
        return cluster.lab()
                .host("cp1")
                .run("tr '\\0' '\\n' </proc/%s/%s".formatted(pid(pod), file))
                .lines()
                .toList();
    }

    private static String pid(String pod) {
        return "$(pidof -s " + pod + ")";
    }

    /** The CPU shares and the memory limit with which runc started the container. */
    private static String limits(Cluster cluster, String pod) {
        JsonNode resources = JsonMapper.shared()
                .readTree(cluster.lab()
                        .host("cp1")
                        .run(
                                "runc --root /run/containerd/runc/k8s.io list | awk -v pid=%s '$2 == pid { print $4 \"/config.json\" }' | xargs cat"
                                        .formatted(pid(pod))))
                .at("/linux/resources");
        return resources.at("/cpu/shares").asString() + " "
                + resources.at("/memory/limit").asString("none");
    }

    private static String listeners(Cluster cluster) {
        return cluster.lab().host("cp1").run("ss -ltn");
    }

    /** The kubelet mirrors the pods that it runs, a little later. */
    private static void awaitPatched(Cluster cluster, String expected) {
        Supplier<String> patched = () -> cluster.system(
                "get",
                "pods",
                "-o",
                "jsonpath={range .items[?(@.metadata.annotations.patched)]}{.metadata.name}={.metadata.annotations.patched}{end}");
        Await.until(
                "the patched pods", Duration.ofSeconds(90), () -> patched.get().equals(expected), patched);
    }
}
