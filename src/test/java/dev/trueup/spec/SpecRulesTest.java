package dev.trueup.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.input.ClusterFile;
import dev.trueup.input.Problem;
import dev.trueup.input.Reading;
import dev.trueup.input.Surroundings;
import dev.trueup.release.Release;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecRulesTest {
    private static final String HOSTS = """
            name: shop
            kubernetes: 1.33.4
            hosts:
            - {name: cp1, address: 192.0.2.1, roles: control-plane}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            - {name: W_1, address: a, roles: worker}                            | did you mean 'w-1'?
            - {name: w1, address: a, roles: []}                                 | needs one or more of control-plane
            - {name: w1, address: 192.0.2.1, roles: worker, ssh: {port: 22}}    | same SSH address and port as host 'cp1'
            - {name: w1, address: 192.0.2.1, roles: worker, ssh: {port: 23}}    | same node address as host 'cp1'
            - {name: w1, address: 192.0.2.010, roles: worker}                   | without leading zeros
            - {name: w1, address: root@a, roles: worker}                        | the address alone
            - {name: w1, address: -oProxyCommand=x, roles: worker}              | must be an IP address
            - {name: w1, address: "2001:db8::1", roles: worker}                 | needs an IPv4 nodeAddress
            - {name: w1, address: a, nodeAddress: b, roles: worker}             | 'b' is not an IPv4 address
            - {name: w1, address: a, nodeAddress: 0.0.0.0, roles: worker}       | cannot be a node's address
            network: {services: 10.244.8.0/24}                                  | network.services: the pod range
            network: {pods: 192.0.0.0/16}                                       | contains 192.0.2.1
            network: {pods: 10.244.0.0/25}                                      | room for 0 of the 1
            network: {pods: 12.0.0.0/7}                                         | wider than /8
            network: {services: 10.96.0.0/11}                                   | from /12 to /28
            network: {services: 10.96.0.0/29}                                   | from /12 to /28
            network: {domain: Cluster.Local}                                    | did you mean 'cluster.local'?
            kubelet: {config: {clusterdomain: a}}                               | network.domain
            kubelet: {config: {cgroupDriver: cgroupfs}}                         | must be systemd
            kubelet: {config: {rotateCertificates: off}}                        | cannot be turned off
            kubelet: {config: {syncFrequency: 60}}                              | with a unit
            kubeProxy: {config: {mode: ipvs}}                                   | kubeProxy.mode
            etcd: {imageTag: "a:b"}                                             | not an image tag
            containerd: {version: 2.1}                                          | not a full version
            containerd: {registries: {"../etc": {}}}                            | host or host:port
            artifacts: {runc: "https://a.example/{verison}/runc"}               | did you mean '{version}'?
            artifacts: {runc: "https://a.example/${version}/runc"}              | one pair of braces
            artifacts: {runc: "ftp://a.example/runc"}                           | http or https
            artifacts: {runc: "https://a.example/a b"}                          | not a valid URL
            artifacts: {runc: "https://me:a/b@a.example/runc"}                  | no credentials
            artifacts: {kubernetes: /srv/kubelet}                               | needs {name}
            artifacts: {checksums: {kubelet: abc}}                              | NAME-VERSION-ARCH
            artifacts: {checksums: {runc-1.3.0-amd64: abc}}                     | 64 hexadecimal
            artifacts: {imageRepository: "https://a.example"}                   | no scheme
            kubeadm: {ignorePreflightErrors: [all, Swap]}                       | beside other checks
            kubeadm: {ignorePreflightErrors: "Swap, Mem"}                       | write a list
            """)
    void refuses(String line, String message) {
        assertThat(read(HOSTS + line).problems())
                .singleElement()
                .asString()
                .startsWith("c.yaml:5:")
                .contains("error", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            kubelet: {config: {maxPod: 5}}                  | did you mean 'maxPods'?
            network: {pods: 10.244.0.1/16}                  | is read as 10.244.0.0/16
            containerd: {install: system, version: 2.1.4}   | has no effect
            - {name: w1, address: 127.0.0.1, roles: worker} | set nodeAddress
            """)
    void warnsButGoesOn(String line, String message) {
        Reading reading = read(HOSTS + line);

        assertThat(reading.spec()).isPresent();
        assertThat(reading.problems()).singleElement().asString().contains("warning", message);
    }

    @Test
    void refusesAnOlderMinorAndWarnsOfANewer() {
        String older = "1." + (Release.oldest().minor() - 1) + ".0";
        String newer = "1." + (Release.newest().minor() + 1) + ".0";

        assertThat(read(HOSTS.replace("1.33.4", older)).problems())
                .extracting(Problem::severity)
                .containsExactly(Severity.ERROR);
        assertThat(read(HOSTS.replace("1.33.4", newer)).problems())
                .extracting(Problem::severity)
                .containsExactly(Severity.WARNING);
    }

    @Test
    void needsAControlPlane() {
        assertThat(read(HOSTS.replace("control-plane", "worker")).problems())
                .singleElement()
                .hasToString("c.yaml:3:1: error: hosts: one host must have the role control-plane");
    }

    @Test
    void oneAddressBehindABastionIsAnotherMachine() {
        String twin =
                "- {name: w1, address: 192.0.2.1, nodeAddress: 192.0.2.2, roles: worker, ssh: {bastion: {address: b}}}";

        assertThat(Specs.parse(HOSTS + twin).hosts()).hasSize(2);
    }

    private static Reading read(String yaml) {
        return ClusterFile.parse(yaml, "c.yaml", new Surroundings(Path.of("/"), Map.of()));
    }
}
