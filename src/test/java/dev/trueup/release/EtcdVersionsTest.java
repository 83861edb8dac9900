package dev.trueup.release;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EtcdVersionsTest {
    @ParameterizedTest
    @CsvSource({"3.5.16-0, 3.5.21-0", "3.5.21-0, 3.5.16-0", "3.5.26-0, 3.6.4-0", "v3.6.8, v3.7.0", "latest, 3.6.4-0"})
    void allowsPatchesAndTheNextMinor(String from, String to) {
        assertThat(EtcdVersions.obstacle(from, to)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"3.5.25-0, 3.6.4-0, 3.5.26", "3.6.4-0, 3.5.26-0, next minor", "3.5.26-0, 3.7.0-0, next minor"})
    void refusesTheRest(String from, String to, String reason) {
        assertThat(EtcdVersions.obstacle(from, to).orElseThrow()).contains(reason, "etcd.imageTag: " + from);
    }
}
