package dev.trueup.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.Lab;
import dev.trueup.lab.Output;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is found before the first change, on bare hosts. */
class PreflightIT {
    @AutoClose
    private final TestLab lab = TestLab.threeHosts();

    private final Cluster cluster = new Cluster(lab);

    @Test
    void everyObstacleIsReportedAtOnce() {
        lab.add(HostOptions.worker("w3"), HostOptions.worker("w4"), HostOptions.worker("w5"));
        lab.host("cp1").run("systemd-run --socket-property ListenStream=2379 --socket-property Accept=no true");
        lab.host("w1").run("iptables -A INPUT -p tcp --dport 10250 -j REJECT");
        lab.host("cp1").run("iptables -A INPUT -s " + lab.host("w2").address() + " -p tcp --dport 6443 -j DROP");
        String id = lab.host("w1").run("cat /etc/machine-id").strip();
        lab.host("w2").run("echo " + id + " >/run/cloned && mount --bind /run/cloned /etc/machine-id");
        lab.host("w3").run("""
                ip addr add 10.244.7.1/24 dev eth0
                mkdir -p /var/lib/containerd && mount -t tmpfs -o size=100m small /var/lib/containerd
                sed 's/^MemTotal:.*/MemTotal: 200000 kB/' /proc/meminfo >/run/meminfo && mount --bind /run/meminfo /proc/meminfo
                printf '#!/bin/sh\\nexec /usr/bin/date -d "+10 min" "$@"\\n' >/usr/local/bin/date && chmod +x /usr/local/bin/date
                """);
        lab.host("w4").powerCut();
        lab.host("w5").run("useradd -m -p '*' guest && cp -r /root/.ssh /home/guest/ && chown -R guest /home/guest");
        lab.editFile(file -> {
            file.withObject("/hosts/5/ssh").put("user", "guest");
            file.withObject("/etcd").put("imageTag", "3.5.99-0");
            file.withObject("/artifacts").put("kubernetes", "http://" + Lab.MIRROR + "/nowhere/{version}/{name}");
        });

        assertThat(cluster.refusal())
                .contains("cp1: port 2379 is taken")
                .contains("TCP port 10250 of w1 (" + lab.host("w1").address() + ") is blocked for cp1")
                .contains("TCP port 6443 of cp1 (" + lab.host("cp1").address() + ") is blocked for w2")
                .contains("w2: has the same machine ID as w1")
                .contains(
                        "overlaps network.pods",
                        "MiB of disk free",
                        "w3: has 195 MiB of memory",
                        "s ahead of that of cp1")
                .containsPattern("w5: .*sudo")
                .contains("etcd:3.5.99-0 is missing", "/nowhere/1.33.4/kubelet")
                .doesNotContain("blocked for w1", "of w2");

        Output plan = cluster.plan();
        assertThat(plan.exitCode()).isEqualTo(2);
        assertThat(plan.stdout()).contains("Failed checks", "port 2379 is taken", "install kubeadm", "w4");
    }

    @Test
    void aDamagedArtifactIsRefusedBeforeTheFirstChange() {
        String key = "kubelet-1.33.4-" + (System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64");
        lab.editFile(file -> file.withObject("/artifacts/checksums").put(key, "ab".repeat(32)));
        assertThat(cluster.refusal()).contains("kubelet", "ab".repeat(32));
    }

    @Test
    void aBlankControlPlaneGetsNoCaWhileAWorkerHoldsOne() {
        lab.host("w1").run("""
                mkdir -p /etc/kubernetes/pki
                openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=kubernetes -keyout /dev/null -out /etc/kubernetes/pki/ca.crt 2>/dev/null
                """);
        assertThat(cluster.refusal()).contains("w1: belongs to another cluster", "no CA is created");
    }

    @Test
    void nothingChangesWhileTheControlPlaneCannotBeAsked() {
        lab.host("cp1").powerCut();
        assertThat(cluster.refusal()).contains("no control plane can be asked");
    }
}
