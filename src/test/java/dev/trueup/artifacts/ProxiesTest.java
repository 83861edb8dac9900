package dev.trueup.artifacts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.spec.ProxySpec;
import dev.trueup.spec.Secret;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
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
            https://[2001:db8::7]/x      | 2001:db8::/64          | false
            https://127.0.0.1/x          | ''                     | false
            http://a.example.com/x       | ''                     | false
            """)
    void choosesTheRoute(URI target, String noProxy, boolean proxied) {
        var proxies = new Proxies(Map.of("HTTPS_PROXY", "proxy.example:3128", "no_proxy", noProxy), ProxySpec.NONE);

        assertThat(proxies.proxyFor(target).isPresent()).isEqualTo(proxied);
    }

    @Test
    void theFilesProxyServesOnlyWhereTheOperatorHasNoneAndCanReachIt() throws IOException {
        URI target = URI.create("https://a.example/x");
        ProxySpec file;
        try (Mirror proxy = new Mirror()) {
            file = new ProxySpec(Optional.empty(), Optional.of(new Secret(proxy.url())), List.of("b.example"));
            assertThat(new Proxies(Map.of(), file).proxyFor(target)).contains(URI.create(proxy.url()));
            assertThat(new Proxies(Map.of(), file).proxyFor(URI.create("https://b.example/x")))
                    .isEmpty();
            assertThat(new Proxies(Map.of("no_proxy", "*"), file).proxyFor(target))
                    .isEmpty();
            assertThat(new Proxies(Map.of("https_proxy", "own.example:1"), file).proxyFor(target))
                    .contains(URI.create("http://own.example:1"));
        }
        assertThat(new Proxies(Map.of(), file).describeRoute(target))
                .startsWith(" directly, since the proxy 127.0.0.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://me:hunter2@proxy.example", "http://me:hunter2 @proxy.example"})
    void aBadProxyIsNamedWithoutItsPassword(String value) {
        assertThatThrownBy(() -> new Proxies(Map.of("https_proxy", value), ProxySpec.NONE)
                        .proxyFor(URI.create("https://a.example/x")))
                .hasMessageContaining("https_proxy")
                .hasMessageNotContaining("hunter2");
    }
}
