package dev.trueup.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trueup.remote.RemoteException.Kind;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinkTest {
    private final AtomicInteger attempts = new AtomicInteger();

    @ParameterizedTest
    @EnumSource(Kind.class)
    void onlyAnUnreachableHostIsTriedAgain(Kind kind) {
        Link<String> link = new Link<>(
                () -> {
                    throw new RemoteException(kind, "attempt " + attempts.incrementAndGet());
                },
                _ -> true);

        assertThatThrownBy(link::get).hasMessage("attempt 1");
        assertThatThrownBy(link::get).hasMessage(kind == Kind.UNREACHABLE ? "attempt 2" : "attempt 1");
    }

    @Test
    void aLostConnectionIsReplacedAndALiveOneKept() {
        Link<Integer> link = new Link<>(attempts::incrementAndGet, connection -> connection > 1);

        assertThat(List.of(link.get(), link.get(), link.get())).containsExactly(1, 2, 2);
    }
}
