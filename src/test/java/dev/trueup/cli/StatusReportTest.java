package dev.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.workflow.Status;
import dev.trueup.workflow.Status.Expiry;
import dev.trueup.workflow.Status.HostStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class StatusReportTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void showsTablesWithEachHostsEarliestCertificate() {
        assertThat(report("Ready", "Ready").text(Style.PLAIN)).isEqualTo("""
                Cluster demo at api.demo:6443

                HOST  ADDRESS    ROLES          STATE  KUBELET  CONTAINERD  OS
                cp1   192.0.2.1  control-plane  Ready  1.34.1   -           Debian 13
                w1    192.0.2.1  worker         Ready  1.34.1   -           Debian 13

                COMPONENT  HOST  VERSION  HEALTH   DETAIL
                etcd       cp1   3.6.4    healthy  -

                ETCD MEMBER  STATE   SIZE   IN USE  QUOTA     ALARMS
                cp1          leader  5 MiB  3 MiB   2048 MiB  -

                HOST  FIRST CERTIFICATE TO EXPIRE  ON          LEFT
                cp1   apiserver                    2030-01-30  29 days (expires soon)
                w1    kubelet                      2029-12-31  EXPIRED

                Healthy.
                """);
    }

    @Test
    void jsonHasEveryCertificate() {
        JsonNode certificates = report("Ready", "Ready").json().path("certificates");

        assertThat(certificates.findValues("expiresSoon"))
                .map(JsonNode::asBoolean)
                .containsExactly(false, true, true);
    }

    @Test
    void onlyUnreachableHostsGiveThree() {
        assertThat(report("Ready", "Ready").exitCode()).isZero();
        assertThat(report("Ready", "Unreachable", "w1: its node is not ready").exitCode())
                .isEqualTo(3);
        assertThat(report("Ready", "Unreachable", "w10: its node is not ready").exitCode())
                .isEqualTo(1);
        assertThat(report("Unreachable", "Ready").exitCode()).isEqualTo(3);
        assertThat(report("Ready", "Inaccessible").exitCode()).isEqualTo(1);
    }

    private static StatusReport report(String controlPlane, String worker, String... symptoms) {
        var status = new Status(
                "demo",
                "api.demo:6443",
                Optional.empty(),
                List.of(host("cp1", "control-plane", controlPlane), host("w1", "worker", worker)),
                List.of(new Status.Component("etcd", "cp1", "3.6.4", true, "")),
                List.of(new Status.Member("cp1", "leader", 5 << 20, 3 << 20, 2L << 30, List.of())),
                List.of(expiry("cp1", "ca", 30), expiry("cp1", "apiserver", 29), expiry("w1", "kubelet", -1)),
                List.of(symptoms));
        return new StatusReport(status, NOW, Plans.SCRUB);
    }

    private static HostStatus host(String name, String role, String state) {
        return new HostStatus(name, "192.0.2.1", List.of(role), state, "", "Debian 13", "1.34.1", "");
    }

    private static Expiry expiry(String host, String name, int days) {
        return new Expiry(host, name, NOW.plus(Duration.ofDays(days)));
    }
}
