package dev.trueup.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.input.ClusterFile;
import dev.trueup.input.Reading;
import dev.trueup.input.Surroundings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeAndRangeRulesTest {
    private static Reading read(String host, String more) {
        String file = "name: shop\nkubernetes: 1.33.4\n%s\nhosts:\n- {name: cp1, roles: control-plane, %s}"
                .formatted(more, host);
        return ClusterFile.parse(file, "c.yaml", new Surroundings(Path.of("/"), Map.of()));
    }

    private static String network(String pods, String services) {
        return "network: {pods: '%s', services: '%s'}\n".formatted(pods, services);
    }

    private static void assertOneError(Reading reading, String message) {
        assertThat(reading.problems()).singleElement().asString().contains("error", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fd00::/47        | fd00:2::/112                 | wider than /48
            fd00:1::/65      | fd00:2::/112                 | room for 0 of the 1
            fd00:1::/56      | fd00:2::/107                 | from /108 to /124
            fd00:1::/56      | fd00:2::/125                 | from /108 to /124
            fd00:1::/56      | fd00:1:0:9::/112             | overlaps
            2001:db8::/56    | fd00:2::/112                 | contains 2001:db8::1
            fe80::/56        | fd00:2::/112                 | not routed
            10.244.0.0/16    | fd00:2::/112                 | the same families
            10.244.0.0/16,fd00:1::/56 | fd00:2::/112,10.96.0.0/12 | in the same order
            fd00:1::/56,10.244.0.0/16 | fd00:2::/112,10.96.0.0/12 | one IPv4 and one IPv6 address
            """)
    void refusesRanges(String pods, String services, String message) {
        assertOneError(read("address: '2001:db8::1'", network(pods, services)), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fd00:1::/48  | fd00:2::/108 | {}
            fd00:1::/64  | fd00:2::/124 | {}
            fd00:1::/112 | fd00:2::/112 | {node-cidr-mask-size-ipv6: 120}
            """)
    void acceptsWhatKubeadmDoes(String pods, String services, String args) {
        assertThat(read("address: a", network(pods, services) + "controllerManager: {args: " + args + "}")
                        .problems())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            address: 192.0.2.1                                       | reached over IPv4 needs an IPv6 nodeAddress
            address: a, nodeAddress: 192.0.2.1                       | must be one IPv6 address
            address: a, nodeAddress: ["2001:db8::1", "2001:db8::2"]  | must be one IPv6 address
            address: a, nodeAddress: "fe80::1"                       | cannot be a node
            address: a, nodeAddress: "::ffff:192.0.2.1"              | cannot be a node
            """)
    void refusesAddressesInAnIpv6Cluster(String host, String message) {
        assertOneError(read(host, network("fd00:1::/56", "fd00:2::/112")), message);
    }

    @Test
    void twoSpellingsOfASecondAddressAreOneAddress() {
        String hosts = """
                address: a, nodeAddress: [192.0.2.1, "2001:db8::a"]}
                - {name: w1, roles: worker, address: b, nodeAddress: ["2001:DB8:0::A", 192.0.2.2]""";

        assertOneError(
                read(hosts, network("10.244.0.0/16,fd00:1::/56", "10.96.0.0/12,fd00:2::/112")),
                "the same node address");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            controllerManager: {args: {node-cidr-mask-size-ipv6: 80}}     | use node-cidr-mask-size-ipv4
            controllerManager: {args: {node-cidr-mask-size-ipv4: 31}}     | at most 30
            controllerManager: {args: {node-cidr-mask-size-ipv4: 15}}     | room for 0
            nodes: {labels: {kubernetes.io/os: plan9}}                    | Kubernetes keeps
            nodes: {labels: {node-role.kubernetes.io/control-plane: ""}}  | roles
            nodes: {labels: {a: "b c"}}                                   | a value is
            nodes: {taints: ["node.kubernetes.io/not-ready:NoExecute"]}   | Kubernetes keeps
            nodes: {taints: ["a=1:NoSchedule", "a=2:NoSchedule"]}         | only once
            nodes: {annotations: {trueup.internal/marks: x}}              | own
            groups: {g: {labels: {a/b/c: x}}}                             | a key is
            """)
    void refusesSettings(String line, String message) {
        assertOneError(read("address: 192.0.2.1", line), message);
    }
}
