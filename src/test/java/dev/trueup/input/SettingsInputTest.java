package dev.trueup.input;

import static dev.trueup.input.Samples.MINIMAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.KubeletSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings of the control plane and the kubelets, as people write them. */
class SettingsInputTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            apiServer: {args: {secure-port: 443}}                           | apiServer.args.secure-port: is set by trueup
            apiServer: {args: {'a b': c}}                                   | a key is a flag's name
            apiServer: {args: {v: 1, --v: 2}}                               | given twice
            apiServer: {args: {profiling: }}                                | has no value
            apiServer: {args: {v: []}}                                      | has no value
            apiServer: {args: {anonymous-auth: false}}                      | health probes
            apiServer: {args: {feature-gates: A=true}, featureGates: {B: no}} | use that field
            apiServer: {env: {A: "a\\0b"}}                                  | control character
            apiServer: {sans: ['a_b']}                                      | not a DNS name
            apiServer: {audit: {log: {maxAge: 3}}}                          | needs apiServer.audit.policy
            apiServer: {audit: {policy: {kind: Pod}}}                       | of the kind Policy
            apiServer: {audit: {policy: policy.yaml}}                       | {file: PATH}
            apiServer: {audit: {policy: {file: gone}}}                      | /clusters/gone: no such file
            apiServer: {audit: {policy: {rules: [], rules: []}}}            | given twice
            apiServer: {audit: {policy: {rules: []}, log: {path: /etc/a}}}  | a folder of its own
            apiServer: {oidc: {issuerUrl: 'http://a', clientId: b}}         | must be an https URL
            apiServer: {oidc: {issuerUrl: 'https://a', clientId: b, ca: c}} | must be PEM certificates
            apiServer: {admission: {enable: A, disable: A}}                 | is enabled too
            apiServer: {encryption: {provider: aescbc, keyName: 'a"b'}}     | at most 32 letters
            etcd: {args: {data-dir: /mnt}}                                  | where etcd's data
            etcd: {volumes: {name: etcd-data, hostPath: /mnt}}              | a volume of this name already
            scheduler: {volumes: {name: a, hostPath: /a/../b}}              | must be an absolute path
            scheduler: {resources: {limits: {memory: 1GB}}}                 | not a quantity
            kubeadm: {patches: {target: etcd, patch: [a]}}                  | a list of operations for type: json
            kubeadm: {patches: {target: kubeletconfiguration, patch: {a: b}}} | kubelet.config
            kubelet: {args: {node-labels: a=b}}                             | use labels
            groups: {a: {kubelet: {args: {v: '1 --config=x'}}}}             | groups.a.kubelet.args.v: kubeadm-flags.env cannot
            apiServer: {args: {etcd_prefix: /x}}                            | would hide every object
            apiServer: {sans: 192.168.001.010}                              | not a DNS name
            etcd: {env: {ETCD_WAL_DIR: /mnt}}                               | where etcd's data
            etcd: {volumes: {name: a, hostPath: /mnt, mountPath: /var/lib/etcd}} | where etcd's data
            kubeadm: {patches: {target: etcd, patch: {args: [--wal-dir=/a]}}} | where etcd's data
            containerd: {config: 'a.runtimes.runc.options.SystemdCgroup = false'} | SystemdCgroup must be true
            rollout: {maxUnavailable: 0}                                    | a number from 1
            """)
    void aBadValueGivesOneErrorOnItsLine(String line, String message) {
        assertThat(Samples.problems(MINIMAL + line))
                .singleElement()
                .asString()
                .startsWith("c.yaml:7:")
                .contains("error", message);
    }

    @Test
    void aHostsOwnSettingsWinOverItsGroupsAndLaterGroupsOverEarlier() {
        ClusterSpec spec = Samples.spec(MINIMAL + """
                    groups: [One, two]
                    kubelet: {config: {kubeReserved: {pid: 3}}}
                kubelet: {config: {maxPods: 1, kubeReserved: {cpu: 1, pid: 1}}, args: {v: 1}}
                groups:
                  two: {kubelet: {config: {maxPods: 3}}}
                  one: {kubelet: {config: {maxPods: 2, kubeReserved: {pid: 2}}, args: {--v: 2}}}
                """);

        assertThat(spec.kubeletOf(spec.hosts().getFirst()))
                .isEqualTo(new KubeletSpec(
                        Map.of("maxPods", 3, "kubeReserved", Map.of("cpu", "1", "pid", "3")), Map.of("v", "2")));
        assertThat(Samples.problems(MINIMAL + "    groups: gpus\ngroups: {gpu: {}}"))
                .singleElement()
                .asString()
                .contains("did you mean 'gpu'");
    }

    @Test
    void aDocumentIsTheSameInPlaceAsTextAndInAFileFromWindows(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("policy.yaml"),
                "\uFEFF---\r\nrules:\r\n\t- {level: None, a: 0644, b: '1', c: ~, d: yes}\r\n");
        String rules = "rules: [{level: None, a: 0644, b: '1', c: ~, d: yes}]";

        assertThat(Stream.of("{" + rules + "}", "\"" + rules + "\"", "{file: " + file + "}")
                        .map(policy -> Samples.spec(MINIMAL + "apiServer: {audit: {policy: " + policy + "}}"))
                        .map(spec ->
                                spec.apiServer().audit().policy().orElseThrow().json()))
                .containsOnly("""
                        {"rules":[{"level":"None","a":420,"b":"1","c":null,"d":true}],"apiVersion":"audit.k8s.io/v1","kind":"Policy"}""");
    }

    @Test
    void aListOfWordsMayBeTextWithCommas() {
        assertThat(Stream.of("[a.test, 10.0.0.0/8]", "'a.test, 10.0.0.0/8,'", "['a.test,10.0.0.0/8', a.test]")
                        .map(words -> Samples.spec(MINIMAL + "proxy: {http: 'p:3128', noProxy: " + words + "}")
                                .proxy()
                                .noProxy()))
                .containsOnly(List.of("a.test", "10.0.0.0/8"));
    }
}
