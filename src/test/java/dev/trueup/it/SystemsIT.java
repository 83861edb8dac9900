package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.CurlPackage;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.LabHost;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Debian hosts made to look like others: one with Flatcar's name and read-only /usr, and one that lacks a package. */
@Tag("long")
class SystemsIT {
    @AutoClose
    private static final TestLab LAB = TestLab.of(
            HostOptions.controlPlane("cp1").with(HostOptions.Trait.BLANK),
            HostOptions.worker("w1").with(HostOptions.Trait.BLANK));

    @Test
    void installs() {
        LabHost cp1 = LAB.host("cp1");
        LabHost w1 = LAB.host("w1");
        cp1.run("""
                rm /etc/os-release /usr/bin/apt-get
                printf 'ID=flatcar\\nPRETTY_NAME="A stand-in for Flatcar"\\n' >/etc/os-release
                mkdir -p /usr/lib/modules
                mount --bind /usr /usr && mount -o remount,bind,ro /usr
                """);
        // The lab has no route to Debian, so the host gets a repository of one package.
        w1.run(CurlPackage.BUILD + """
                rm /usr/bin/curl
                rm -f /etc/apt/sources.list.d/*
                echo 'deb [trusted=yes] file:/var/repo ./' >/etc/apt/sources.list
                """);
        Cluster cluster = new Cluster(LAB);

        assertThat(cluster.apply()).contains("w1: install packages");

        cluster.assertSettled();
        LAB.assertServiceAnswers("cp1", "w1");
        assertThat(w1.run("dpkg-query -W curl")).contains("99");
        assertThat(cp1.run("for pid in $(ps -o pid= -C kubelet,containerd); do readlink /proc/$pid/exe; done")
                        .lines())
                .containsExactlyInAnyOrder("/opt/bin/kubelet", "/opt/bin/containerd");
    }
}
