package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.Output;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Hosts that only a bastion with its own key can reach, and a user whose login and sudo both need a password. */
class BastionIT {
    private static final String PASSWORD = "it's $ecret \"pass\" 7";

    @AutoClose
    private static final TestLab LAB = TestLab.of(
            HostOptions.controlPlane("cp1").with(HostOptions.Trait.BEHIND_BASTION),
            HostOptions.worker("w1").with(HostOptions.Trait.BEHIND_BASTION),
            HostOptions.bastion("gate"));

    @Test
    void installsThroughTheBastion() throws IOException {
        Cluster cluster = new Cluster(LAB);
        LAB.addPasswordUser("deploy", PASSWORD);
        // A name that only the bastion can resolve; the node's address is then the one that SSH arrives at.
        LAB.host("gate").run("echo '" + LAB.host("w1").address() + " private-w1' >>/etc/hosts");
        LAB.editFile(file -> {
            file.withObject("/ssh").put("user", "deploy").remove("key");
            file.withObject("/hosts/1").put("address", "private-w1");
            file.withObject("/artifacts")
                    .put("kubernetes", "http://" + Lab.MIRROR + "/release/v{version}/bin/linux/{arch}/{name}")
                    .put("fetch", "hosts");
        });

        Output wrongSudo = LAB.trueup("apply", "--yes")
                .env(Map.of("TRUEUP_SSH_PASSWORD", PASSWORD, "TRUEUP_BECOME_PASSWORD", "not the password"))
                .run();
        assertThat(wrongSudo.exitCode()).isEqualTo(1);
        assertThat(wrongSudo.stdout() + wrongSudo.stderr()).contains("sudo");
        assertThat(LAB.host("cp1")
                        .run("journalctl -q -t sudo | grep -c 'authentication failure'")
                        .strip())
                .isEqualTo("1");

        Output applied = LAB.trueup("apply", "--yes", "--ask-pass", "--ask-become-pass")
                .input(PASSWORD + "\n" + PASSWORD + "\n")
                .run();
        assertThat(applied.exitCode()).as(applied.stdout() + applied.stderr()).isZero();
        LAB.assertServiceAnswers("w1", "cp1");
        assertThat(LAB.kubectl("get", "node", "w1", "-o", "wide"))
                .contains(LAB.host("w1").address());
        assertThat((cluster.logs() + applied.stdout() + applied.stderr()).contains("$ecret"))
                .isFalse();
        assertThat(LAB.host("cp1").run("journalctl -q").contains("$ecret")).isFalse();
    }
}
