package dev.trueup.workflow.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoProxyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            example.com        | example.com     | false
            Example.com        | api.example.COM | false
            example.com        | badexample.com  | true
            .example.com       | example.com     | true
            .example.com       | api.example.com | false
            *.example.com      | api.example.com | false
            a, *               | anything        | false
            example.com:6443   | example.com     | false
            example.com:443    | example.com     | true
            192.0.2.0/24       | 192.0.2.7       | false
            192.0.2.0/24       | example.com     | true
            192.0.2.7          | 192.0.2.7       | false
            192.0.2.*          | 192.0.2.7       | true
            2.7                | 192.0.2.7       | true
            192.0.2.7:443      | 192.0.2.7       | true
            2001:db8:0::7      | 2001:db8::7     | false
            [2001:db8::7]:6443 | 2001:db8::7     | false
            a b                | b               | true
            ,                  | example.com     | true
            other              | localhost       | false
            other              | 127.0.0.9       | false
            """)
    void followsGosRules(String noProxy, String host, boolean caught) {
        assertThat(new GoProxy(Map.of("https_proxy", "proxy.test", "no_proxy", noProxy)).catches(host, 6443))
                .isEqualTo(caught);
    }

    @Test
    void upperCaseWinsAndTheHttpProxyIsNotForHttps() {
        assertThat(new GoProxy(Map.of("HTTPS_PROXY", "p", "NO_PROXY", "a", "no_proxy", "b")).catches("b", 443))
                .isTrue();
        assertThat(new GoProxy(Map.of("HTTP_PROXY", "p")).catches("b", 443)).isFalse();
    }
}
