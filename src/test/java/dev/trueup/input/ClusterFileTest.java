package dev.trueup.input;

import static dev.trueup.input.Samples.MINIMAL;
import static dev.trueup.input.Samples.problems;
import static dev.trueup.input.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.spec.ArtifactsSpec;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.KubeProxySpec;
import dev.trueup.spec.Secret;
import dev.trueup.spec.SshLogin;
import dev.trueup.spec.SshSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFileTest {
    @Test
    void aMinimalFileGetsEveryDefault() {
        ClusterSpec spec = spec(MINIMAL);

        assertThat(spec.hosts().getFirst().nodeAddress()).contains("192.0.2.1");
        assertThat(spec.network().dnsAddress()).isEqualTo("10.96.0.10");
        assertThat(spec.network().pods()).hasToString("10.244.0.0/16");
        assertThat(spec.kubeProxy().mode()).isEqualTo(KubeProxySpec.Mode.IPTABLES);
        assertThat(spec.containerd().install()).isEqualTo(ContainerdSpec.Install.UPSTREAM);
        assertThat(spec.containerd().version()).isEmpty();
        assertThat(spec.artifacts().kubernetes()).isEqualTo(ArtifactsSpec.OFFICIAL_KUBERNETES);
    }

    @Test
    void hostsOverrideSshAndBastionsInheritOnlyKnownHosts() {
        ClusterSpec spec = spec(MINIMAL + """
                  - {name: w1, address: w1.example, roles: worker, ssh: {port: 2222, bastion: []}}
                ssh:
                  user: deploy
                  key: ~/.ssh/id
                  knownHosts: ./known
                  password: {env: PASS}
                  becomePassword: 0123
                  bastion: {address: jump.example, agent: no}
                """);
        SshSpec inherited = spec.hosts().getFirst().ssh();
        SshLogin hop = inherited.bastions().getFirst().login();
        HostSpec worker = spec.hosts().getLast();

        assertThat(inherited.login().key()).contains(Path.of("/home/op/.ssh/id"));
        assertThat(inherited.login().password()).contains(new Secret("from env"));
        assertThat(inherited.becomePassword()).contains(new Secret("0123"));
        assertThat(hop.knownHosts()).contains(Path.of("/clusters/known"));
        assertThat(hop.agent()).contains("none");
        assertThat(List.of(hop.user(), hop.key(), hop.password())).allMatch(Optional::isEmpty);
        assertThat(worker.nodeAddress()).isEmpty();
        assertThat(worker.ssh().bastions()).isEmpty();
        assertThat(worker.ssh().login().port()).contains(2222);
        assertThat(worker.ssh().login().user()).contains("deploy");
    }

    @Test
    void aSecretFileIsFoundBesideTheClusterFile(@TempDir Path dir) throws IOException {
        Files.writeString(dir.resolve("pw"), " two words \r\n");
        Path file = Files.writeString(dir.resolve("c.yaml"), MINIMAL + "ssh: {password: {file: pw}}");

        HostSpec host =
                ClusterFile.read(file, Map.of()).spec().orElseThrow().hosts().getFirst();
        assertThat(host.ssh().login().password()).contains(new Secret(" two words "));
    }

    @Test
    void componentTreesAreTypedOrderedAndImmutable() {
        ClusterSpec spec = spec(MINIMAL + """
                kubelet:
                  config:
                    MAXPODS: "50"
                    failSwapOn: no
                    kubeReserved: {cpu: 1}
                    cpuManagerPolicyOptions: {full-pcpus-only: true}
                    memoryThrottlingFactor: 0.9
                kubeProxy:
                  config: {ipvs: {strictARP: on, scheduler: "no"}, conntrack: {maxPerCore: 0}}
                """);

        assertThat(spec.kubelet().config())
                .containsExactly(
                        Map.entry("maxPods", 50),
                        Map.entry("failSwapOn", false),
                        Map.entry("kubeReserved", Map.of("cpu", "1")),
                        Map.entry("cpuManagerPolicyOptions", Map.of("full-pcpus-only", "true")),
                        Map.entry("memoryThrottlingFactor", 0.9));
        assertThat(spec.kubeProxy().config())
                .containsExactly(
                        Map.entry("ipvs", Map.of("strictARP", true, "scheduler", "no")),
                        Map.entry("conntrack", Map.of("maxPerCore", 0)));
        assertThatThrownBy(((Map<?, ?>) spec.kubeProxy().config().get("ipvs"))::clear)
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void sourcesAreNormalised() {
        ClusterSpec spec = spec(MINIMAL + """
                etcd: {imageTag: 3.50}
                containerd:
                  version: v2.1.4
                  registries:
                    Registry.Example:5000: {insecure: yes}
                    other.example:
                  config: |
                    [plugins."a.b"]
                    c = [1]
                artifacts:
                  kubernetes: bin/{name}
                  runc: file:///srv/runc
                  checksums: {runc-1.3.0-amd64: "SHA256:%s"}
                """.formatted("AB".repeat(32)));

        assertThat(spec.etcd().imageTag()).contains("3.50");
        assertThat(spec.containerd().version()).contains("2.1.4");
        assertThat(spec.containerd().registries())
                .containsExactly(
                        Map.entry("registry.example:5000", registry(true)),
                        Map.entry("other.example", registry(false)));
        assertThat(spec.containerd().config()).isEqualTo(Map.of("plugins", Map.of("a.b", Map.of("c", List.of(1)))));
        assertThat(spec.artifacts().kubernetes()).isEqualTo("/clusters/bin/{name}");
        assertThat(spec.artifacts().runc()).isEqualTo("/srv/runc");
        assertThat(spec.artifacts().checksums()).containsEntry("runc-1.3.0-amd64", "ab".repeat(32));
    }

    @Test
    void everyProblemIsReportedOnceAndInOrder() {
        assertThat(problems("""
                name: Shop
                kubernetes: 1.30
                ssh: {user: -oProxyCommand=x}
                hosts:
                  - {name: a, adress: 192.0.2.1, roles: [controlplane]}
                  - just text
                  - {name: a, address: 10.96.0.9, roles: worker}
                containerd:
                  config: |
                    [debug]
                    level = = 1
                """))
                .satisfiesExactly(
                        first -> assertThat(first)
                                .startsWith("c.yaml:1:7: error: name:")
                                .endsWith("did you mean 'shop'?"),
                        next -> assertThat(next)
                                .isEqualTo("c.yaml:2:13: error: kubernetes: 1.30 needs a patch number, such as 1.30.0"),
                        next -> assertThat(next).startsWith("c.yaml:3:13: error: ssh.user:"),
                        next -> assertThat(next)
                                .isEqualTo(
                                        "c.yaml:5:15: error: unknown field 'adress' in hosts[0]; did you mean 'address'?"),
                        next -> assertThat(next)
                                .startsWith("c.yaml:5:42: error: hosts[0].roles[0]:")
                                .endsWith("did you mean 'control-plane'?"),
                        next -> assertThat(next).startsWith("c.yaml:6:5: error: hosts[1]: must be a mapping"),
                        next -> assertThat(next).startsWith("c.yaml:7:12: error: hosts[2].name: 'a' is already"),
                        next -> assertThat(next)
                                .startsWith("c.yaml:7:24: error: hosts[2].address: 10.96.0.0/12 contains"),
                        next -> assertThat(next).startsWith("c.yaml:11:13: error: containerd.config: invalid TOML"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            NAME: again                                     | name: is given twice; the first is on line 1
            apiVersion: trueup/v2                           | must be trueup/v1
            ssh: {port: 022}                                | without leading zeros
            ssh: {port: 4294967318}                         | ssh.port: must be from 1 to 65535
            ssh: {password: {env: UNSET}}                   | UNSET is not set
            ssh: {password: {file: gone}}                   | /clusters/gone: no such file
            ssh: {key: ~other/id}                           | only ~/ is expanded
            ssh: {agent: true}                              | leave it out
            ssh: {bastion: {user: jump}}                    | ssh.bastion[0].address: is required
            ssh: {bastion: {address: -J}}                   | ssh.bastion[0].address: must be an IP address
            network: {pods: [10.1.0.0/16, 10.2.0.0/16]}     | one of IPv4 and one of IPv6
            network: {pods: 10.244.0.0}                     | is not a range
            network: {pods: 10.244.0.0/33}                  | is not a range
            kubeProxy: {mode: ipvz}                         | did you mean 'ipvs'?
            kubelet: {config: {maxPods: null}}              | has no value
            kubelet: {config: {logging: {format: }}}        | kubelet.config.logging.format: has no value
            kubelet: {config: {maxPods: 1, maxpods: 2}}     | given twice
            kubelet: {config: {failSwapOn: maybe}}          | must be true or false
            containerd: {config: {version: 3}}              | must be TOML text
            """)
    void aBadValueGivesOneErrorOnItsLine(String line, String message) {
        assertThat(problems(MINIMAL + line))
                .singleElement()
                .asString()
                .startsWith("c.yaml:7:")
                .contains("error", message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ssh: {password: *hunter2}",
                "ssh: {password: &hunter2 }",
                "ssh: {password: !hunter2 }",
                "ssh: {password: @hunter2}",
                "ssh: {password: \"\\xhunter2\"}",
                "ssh: {password: 'hunter2}",
                "ssh: {password: {hunter2}}",
                "ssh: {password: [hunter2]}",
                "ssh: {password: a,hunter2}",
                "ssh: {password:hunter2}",
                "ssh: {password: hunter2, port: [}",
                "ssh:\n  password:hunter2",
                "ssh:\n  password: hunter2: x",
                "ssh:\n  user: root\n    password:hunter2",
                "ssh: {bastion: {address: 'me:hunter2@jump'}}",
                "artifacts: {runc: 'https://me:hunter2@mirror.example/{bad}'}",
                "artifacts: {runc: 'https://mirror.example/runc?token=hunter2'}",
                "containerd: {registries: {'me:hunter2@registry.example': {}}}",
                "containerd: {config: 'password = hunter2'}"
            })
    void noMessageShowsASecret(String line) {
        Reading reading = Samples.read(MINIMAL + line);

        assertThat(reading.spec()).isEmpty();
        assertThat(reading.problems().toString()).contains("error").doesNotContain("hunter");
    }

    private static ContainerdSpec.Registry registry(boolean insecure) {
        return new ContainerdSpec.Registry(insecure, List.of(), Optional.empty(), Optional.empty(), Optional.empty());
    }
}
