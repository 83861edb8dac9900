package dev.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.spec.RolloutSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutGateTest {
    private static final Set<Target> WORKERS =
            Stream.of("w1", "w2", "w3", "w4").map(Target::host).collect(Collectors.toSet());

    private final RolloutGate gate = new RolloutGate(new Rollout(WORKERS, 2));

    private static Change restart(String host, String setting) {
        return Change.on(Target.host(host), "restart")
                .because("a test")
                .diff(" name: " + host + "\n+" + setting + "\n")
                .restarts("it")
                .build();
    }

    /** Whether the change gets in now; one that has to wait is withdrawn. */
    private boolean enters(Change change) throws InterruptedException {
        AtomicBoolean entered = new AtomicBoolean();
        Thread thread = Thread.ofPlatform().start(() -> {
            try {
                entered.set(gate.enter(change));
            } catch (InterruptedException withdrawn) {
                entered.set(false);
            }
        });
        while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            thread.join(1);
        }
        thread.interrupt();
        thread.join();
        return entered.get();
    }

    private void passes(Change change) throws InterruptedException {
        assertThat(enters(change)).isTrue();
        gate.leave(change, true);
    }

    @Test
    void theFirstWorkerGoesAloneAndTheRestUpToTheLimit() throws InterruptedException {
        passes(restart("cp1", "a"));
        Change first = restart("w1", "a");
        assertThat(enters(first)).isTrue();
        assertThat(enters(restart("w2", "a"))).isFalse();
        gate.leave(first, true);

        assertThat(List.of(enters(restart("w2", "a")), enters(restart("w3", "a")), enters(restart("w4", "a"))))
                .containsExactly(true, true, false);
    }

    @Test
    void anotherSettingAndAControlPlaneGoAlone() throws InterruptedException {
        passes(restart("w1", "a"));
        Change second = restart("w2", "a");
        assertThat(enters(second)).isTrue();
        assertThat(enters(restart("w3", "b"))).isFalse();
        assertThat(enters(restart("cp1", "a"))).isFalse();
        gate.leave(second, true);

        assertThat(enters(restart("cp1", "a"))).isTrue();
        assertThat(enters(restart("w3", "a"))).isFalse();
    }

    @Test
    void afterAFailureOnlyAWorkerThatIsDrainedGoesOn() throws InterruptedException {
        passes(drain("w1"));
        passes(drain("w2"));
        for (Change failing : List.of(drain("w3"), restart("w1", "a"))) {
            assertThat(enters(failing)).isTrue();
            gate.leave(failing, false);
        }

        assertThat(List.of(enters(drain("w4")), enters(restart("w3", "a")), enters(restart("w1", "b"))))
                .containsOnly(false);
        assertThat(enters(restart("w2", "a"))).isTrue();
    }

    private static Change drain(String host) {
        return Change.on(Target.host(host), "drain")
                .because("a test")
                .disrupts(Disruption.DRAIN, "its pods")
                .build();
    }

    @ParameterizedTest
    @CsvSource({"1, 10, 1", "3, 10, 3", "25%, 10, 2", "1%, 10, 1", "100%, 10, 10"})
    void aPercentageIsRoundedDownButNeverToNone(String limit, int nodes, int atOnce) {
        assertThat(new RolloutSpec(limit, Optional.empty()).atOnce(nodes)).isEqualTo(atOnce);
    }
}
