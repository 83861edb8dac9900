package dev.trueup.workflow.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.facts.Fact;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import dev.trueup.workflow.Seen;
import dev.trueup.workflow.model.Pki;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointInUseTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lb.test:443    | lb.test                  | 1 | {}                  | lb.test:443
            lb.test:443    | lb.test                  | 2 | {}                  | lb.test:443
            192.0.2.1:6443 | 192.0.2.1                | 1 | {}                  | 192.0.2.1:6443
            192.0.2.1:6443 | 192.0.2.1                | 2 | {}                  | api.demo.trueup.internal:6443
            lb.test:443    | lb.test                  | 1 | {address: new.test} | new.test:6443
            lb.test:443    | api.demo.trueup.internal | 1 | {}                  | api.demo.trueup.internal:6443
            """)
    void aClusterKeepsTheEndpointOfItsBirthUnlessThatCannotServeOrTheFileHasEverNamedOne(
            String inUse, String otherName, int controlPlanes, String fields, String wanted) {
        ClusterSpec spec = Specs.parse("""
                name: demo
                kubernetes: 1.33.4
                endpoint: %s
                hosts:
                  - {name: one, address: one.test, roles: [control-plane]}
                  - {name: two, address: two.test, roles: [%s]}
                """.formatted(fields, controlPlanes == 1 ? "worker" : "control-plane"));
        HostFacts host = new Seen("192.0.2.1")
                .file(Layout.CA, Pki.certificate("ca"))
                .file(Layout.certificate("apiserver"), Pki.certificate("apiserver", Endpoint.host(inUse), otherName))
                .file(Layout.ADMIN_CONF, "clusters: [{cluster: {server: 'https://" + inUse + "'}}]")
                .facts();
        assertThat(EndpointInUse.find(spec, host, List.of(host), new Fact.Unknown<>("not asked")))
                .isEqualTo(wanted);
    }
}
