package dev.trueup.artifacts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://a.example.com/x      | other.example          | true
            https://a.example.com/x      | x.example, EXAMPLE.com | false
            https://a.example.com/x      | .example.com           | false
            https://a.example.com/x      | *.example.com          | false
            https://badexample.example/x | example.example        | true
            https://a.example.com/x      | *                      | false
            https://a.example.com/x      | a.example.com:443      | false
            https://a.example.com:8443/x | a.example.com:443      | true
            https://192.0.2.7/x          | 192.0.2.0/24           | false
            https://192.0.2.7/x          | 192.0.2.128/25         | true
            https://127.0.0.1/x          | ''                     | false
            http://a.example.com/x       | ''                     | false
            """)
    void choosesTheRoute(URI target, String noProxy, boolean proxied) {
        var proxies = new Proxies(Map.of("HTTPS_PROXY", "proxy.example:3128", "no_proxy", noProxy));

        assertThat(proxies.proxyFor(target).isPresent()).isEqualTo(proxied);
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://me:hunter2@proxy.example", "http://me:hunter2 @proxy.example"})
    void aBadProxyIsNamedWithoutItsPassword(String value) {
        assertThatThrownBy(() -> new Proxies(Map.of("https_proxy", value)).proxyFor(URI.create("https://a.example/x")))
                .hasMessageContaining("https_proxy")
                .hasMessageNotContaining("hunter2");
    }
}
