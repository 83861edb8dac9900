package dev.trueup.spec;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.workflow.Seen;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddonRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            kubeProxy: {replacement: kube-system/cilium}                     | needs kubeProxy.mode: disabled
            kubeProxy: {mode: disabled, replacement: cilium}                 | such as kube-system/cilium
            kubeProxy: {mode: disabled, replacement: kube-system/kube-proxy} | kube-proxy itself
            kubeProxy: {config: {ipvs: {scheduler: 'a b'}}}                  | a scheduler's name
            dns: {replicas: 0}                                               | at least 1
            dns: {disabled: true, replicas: 2}                               | leaves no CoreDNS
            dns: {upstreams: [dns.example]}                                  | not an IP address
            dns: {upstreams: ['192.0.2.53:70000']}                           | not an IP address
            dns: {upstreams: ['127.0.0.53']}                                 | back to itself
            dns: {upstreams: ['[::1]:53']}                                   | back to itself
            dns: {upstreams: ['10.96.0.10:53']}                              | back to itself
            dns: {blocks: 'a.example { whoami'}                              | whole server blocks
            dns: {blocks: log}                                               | whole server blocks
            dns: {nodeLocal: {enabled: true, address: 192.0.2.9}}            | 169.254.0.0/16
            dns: {nodeLocal: {enabled: true, address: 169.254.169.253}}      | would hide
            dns: {nodeLocal: {enabled: true, address: 'fd00::10'}}           | a family that the pods have
            """)
    void aMistakeIsNamed(String line, String message) {
        assertThatThrownBy(() -> Seen.spec(line)).hasMessageContaining(message);
    }
}
