package dev.trueup.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.lab.Output;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The API server's certificate, audit log, admission and encryption. */
final class ApiServerCases implements SettingCases {
    @Override
    public void prepare(Cluster cluster) {
        cluster.lab().kubectl("create", "secret", "generic", "old", "--from-literal=word=open-sesame");
        cluster.lab().kubectl("create", "configmap", "old", "--from-literal=word=open-sesame");
        // More than one page of etcd's answers.
        cluster.lab().host("cp1").run("""
                for n in $(seq 120); do printf -- '{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "many-%s"}, "immutable": true}' "$n"; done |
                    kubectl --kubeconfig /etc/kubernetes/admin.conf create -f -""");
    }

    @Override
    public List<Setting> settings() {
        return List.of(sans(), audit(), admission(), encryption());
    }

    private static Setting sans() {
        List<String> names = List.of("one.example.test", "two.example.test", "10.77.0.99");
        Function<Cluster, Stream<String>> verified = cluster -> names.stream()
                .filter(name -> cluster.lab()
                        .host("cp1")
                        .exec("curl -fsS --cacert /etc/kubernetes/pki/ca.crt --connect-to ::127.0.0.1: https://" + name
                                + ":6443/livez")
                        .succeeded());
        return Setting.named("sans")
                .set(
                        "apiServer: {sans: [One.Example.Test, 10.77.0.99]}",
                        cluster ->
                                assertThat(verified.apply(cluster)).containsExactly("one.example.test", "10.77.0.99"))
                .change(
                        "apiServer: {sans: two.example.test}",
                        cluster -> assertThat(verified.apply(cluster)).containsExactly("two.example.test"))
                .remove(cluster -> assertThat(verified.apply(cluster)).isEmpty());
    }

    private static Setting audit() {
        String yaml = """
                apiServer:
                  audit:
                    policy: {rules: [{level: %s, resources: [{group: '', resources: [limitranges]}]}]}
                    log: {path: /var/log/%s/audit.log, maxAge: %d, maxBackups: %3$d, maxSize: %3$d}
                """;
        return Setting.named("audit")
                .set(yaml.formatted("Metadata", "first", 7), cluster -> {
                    assertThat(auditLine(cluster, "first", "set")).contains("\"level\":\"Metadata\"");
                    assertThat(flags(cluster))
                            .contains("--audit-log-maxage=7", "--audit-log-maxbackup=7", "--audit-log-maxsize=7");
                })
                .change(yaml.formatted("Request", "second", 8), cluster -> {
                    assertThat(auditLine(cluster, "second", "changed")).contains("\"level\":\"Request\"");
                    assertThat(flags(cluster))
                            .contains("--audit-log-maxage=8", "--audit-log-maxbackup=8", "--audit-log-maxsize=8");
                })
                .remove(cluster -> {
                    assertThat(auditLine(cluster, "second", "removed")).isEmpty();
                    assertThat(cluster.lab().host("cp1").run("ls /etc/kubernetes/trueup/kube-apiserver"))
                            .isEmpty();
                });
    }

    private static Setting admission() {
        String yaml = """
                apiServer:
                  admission:
                    enable: [%s]
                    disable: [%s]
                    config:
                      plugins:
                        - name: PodSecurity
                          configuration:
                            apiVersion: pod-security.admission.config.k8s.io/v1
                            kind: PodSecurityConfiguration
                            defaults: {warn: %s}
                """;
        return Setting.named("admission")
                .set(
                        yaml.formatted("ExtendedResourceToleration", "DefaultTolerationSeconds", "restricted"),
                        cluster -> assertThat(admitted(cluster))
                                .contains("key: example.test/dongle", "restricted:latest", "priority: 0")
                                .doesNotContain("tolerationSeconds"))
                .change(
                        yaml.formatted("AlwaysPullImages", "Priority", "baseline"),
                        cluster -> assertThat(admitted(cluster))
                                .contains("imagePullPolicy: Always", "baseline:latest", "tolerationSeconds")
                                .doesNotContain("key: example.test/dongle", "priority: 0"))
                .remove(cluster -> assertThat(admitted(cluster))
                        .contains("imagePullPolicy: IfNotPresent", "priority: 0")
                        .doesNotContain("PodSecurity"))
                .inBatch(2);
    }

    private static Setting encryption() {
        return Setting.named("encryption")
                .allowing("decrypt")
                .set(
                        "apiServer: {encryption: {provider: secretbox, keyName: first, resources: [secrets]}}",
                        cluster -> {
                            assertThat(stored(cluster, "secrets"))
                                    .hasSizeGreaterThan(120)
                                    .allMatch(value -> value.startsWith("k8s:enc:secretbox:v1:first:"));
                            assertThat(stored(cluster, "configmaps")).anyMatch(value -> value.contains("open-sesame"));
                            assertKeys(cluster, "first");
                        })
                .change(
                        "apiServer: {encryption: {provider: aescbc, keyName: second, resources: [secrets, configmaps]}}",
                        cluster -> {
                            Stream.of("secrets", "configmaps")
                                    .forEach(resource -> assertThat(stored(cluster, resource))
                                            .isNotEmpty()
                                            .allMatch(value -> value.startsWith("k8s:enc:aescbc:v1:second:")));
                            assertKeys(cluster, "second");
                        })
                .remove(cluster -> {
                    Stream.of("secrets", "configmaps")
                            .forEach(resource -> assertThat(stored(cluster, resource))
                                    .anyMatch(value -> value.contains("open-sesame"))
                                    .noneMatch(value -> value.startsWith("k8s:enc:")));
                    assertThat(flags(cluster)).doesNotContain("encryption-provider-config");
                });
    }

    /** The Secret is readable, with one key alone, which is in no log. */
    private static void assertKeys(Cluster cluster, String name) {
        assertThat(cluster.lab().kubectl("get", "secret", "old", "-o", "go-template={{base64decode .data.word}}"))
                .isEqualTo("open-sesame");
        String file = cluster.lab().host("cp1").run("cat /etc/kubernetes/trueup/kube-apiserver/encryption.yaml");
        List<MatchResult> keys = Pattern.compile("name: \"(\\w+)\", secret: \"(.*?)\"")
                .matcher(file)
                .results()
                .toList();
        assertThat(keys).isNotEmpty().allMatch(key -> key.group(1).equals(name));
        assertThat(cluster.logs()).doesNotContain(keys.getFirst().group(2));
    }

    private static List<String> stored(Cluster cluster, String resource) {
        String answer = cluster.lab().host("cp1").run("""
                cd /etc/kubernetes/pki/etcd
                curl -fsS --cacert ca.crt --cert server.crt --key server.key https://127.0.0.1:2379/v3/kv/range \\
                    -d "{\\"key\\": \\"$(printf /registry/%s/ | base64)\\", \\"range_end\\": \\"$(printf /registry/%1$s0 | base64)\\"}"
                """.formatted(resource));
        return JsonMapper.shared()
                .readTree(answer)
                .path("kvs")
                .valueStream()
                .map(entry -> new String(
                        Base64.getDecoder().decode(entry.path("value").asString()), StandardCharsets.ISO_8859_1))
                .toList();
    }

    private static String auditLine(Cluster cluster, String folder, String name) {
        cluster.lab().kubectl("get", "limitrange", name, "--ignore-not-found");
        return cluster.lab()
                .host("cp1")
                .exec("grep limitranges/" + name + " /var/log/" + folder + "/audit.log")
                .stdout();
    }

    /** A pod as admission leaves it, with the warnings. */
    private static String admitted(Cluster cluster) {
        String pod = """
                {"spec": {"hostPID": true, "containers": [{"name": "a", "image": "a:1", "resources": {"limits": {"example.test/dongle": 1}}}]}}""";
        Output output = cluster.lab()
                .lab()
                .kubectl(List.of("run", "probe", "--image=a:1", "--dry-run=server", "-o", "yaml", "--overrides", pod))
                .run();
        return output.stdout() + output.stderr();
    }

    private static String flags(Cluster cluster) {
        return cluster.lab().host("cp1").run("ps -ww -o args= -C kube-apiserver");
    }
}
