package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.spec.SshLogin;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RouteTest {
    private static final SshLogin UNSET = new SshLogin(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    private static final Hop HOST = new Hop("w1", UNSET, Optional.empty(), Optional.empty());

    @Test
    void proxyJumpBecomesAChainOfHops() {
        Hop last = HOST.jump("me@corp@outer:2222,[fd00::1]:22,inner");
        Hop middle = last.via().orElseThrow();
        Hop first = middle.via().orElseThrow();

        assertThat(List.of(first.address(), middle.address(), last.address()))
                .containsExactly("outer", "fd00::1", "inner");
        assertThat(first.login().user()).contains("me@corp");
        assertThat(first.login().port()).contains(2222);
        assertThat(last.login()).isEqualTo(UNSET);
    }

    @Test
    void theFilesBastionWinsOverProxyJump() {
        Hop gate = new Hop("gate", UNSET, Optional.empty(), Optional.empty());
        Hop host = new Hop("w1", UNSET, Optional.empty(), Optional.of(gate));

        Route route = Route.to("w1", host, hop -> SshConfig.parse(hop.equals(host) ? "proxyjump other" : ""));

        assertThat(route.via().map(Route::hop)).contains(gate);
    }

    @Test
    void aCircleOfJumpsIsAnError() {
        assertThatThrownBy(() -> Route.to("w1", HOST, _ -> SshConfig.parse("proxyjump gate")))
                .hasMessageContaining("circle");
    }
}
