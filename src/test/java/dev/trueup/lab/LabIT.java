package dev.trueup.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.TestLab;
import dev.trueup.lab.HostOptions.Trait;
import dev.trueup.spec.ContainerdSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The lab's own promises. */
class LabIT {
    @AutoClose
    private static final TestLab TEST = TestLab.of(
            HostOptions.worker("plain"),
            HostOptions.bastion("jump"),
            HostOptions.worker("odd").with(Trait.values()).withHostname("other.example"));

    private final Lab lab = TEST.lab();
    private final LabHost plain = TEST.host("plain");
    private final LabHost odd = TEST.host("odd");

    @Test
    void hostsBootCleanlyWithIdentitiesOfTheirOwn() {
        assertThat(plain.run("systemctl is-system-running --wait || systemctl --failed"))
                .isEqualTo("running\n");
        assertThat(lab.hosts().stream().map(host -> host.run("cat /etc/machine-id")))
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("[0-9a-f]{32}\n"));
        assertThat(odd.run("hostname")).isEqualTo("other.example\n");
        assertThat(odd.run("ip route show default")).contains("via 10.78.0.1 dev eth1");
        assertThat(plain.exec("command -v containerd").succeeded()).isTrue();
        assertThat(odd.exec("command -v containerd || command -v runc || ls /usr/lib/cni")
                        .succeeded())
                .isFalse();
    }

    @Test
    void sshWorksFromTheMachinesOwnNetwork() {
        assertThat(lab.ssh("plain", List.of("hostname")).run()).isEqualTo(new Output(0, "plain\n", ""));
    }

    @Test
    void theNetworkHasNoRouteOut() {
        assertThat(Program.of(lab.networkPrefix(), "ip", "-4", "route")
                        .run()
                        .orFail("list routes")
                        .lines())
                .hasSize(2)
                .allMatch(route -> route.matches("10\\.7[78]\\.0\\.0/24 dev br.*"));
    }

    @Test
    void aHiddenHostIsReachedOnlyThroughTheBastionWithItsOwnKey() {
        assertThat(lab.ssh("odd", List.of("true")).run().stderr()).contains("can't connect");

        String hop = "ssh -F %s -o BatchMode=yes -W %%h:%%p %s"
                .formatted(lab.sshConfig(), TEST.host("jump").address());
        assertThat(throughProxy(hop).stderr()).contains("Permission denied");
        assertThat(throughProxy(hop + " -i " + lab.bastionKey()).stdout()).isEqualTo("other.example\n");
    }

    @Test
    void theMirrorHasTheOfficialLayoutAndAContainerd2ThatRuns() {
        String script = """
                cd "$(mktemp -d)"
                get() { curl -fsS -O "http://%s/$1" -O "http://%1$s/$2"; }
                """.formatted(Lab.MIRROR);
        String arch = Machine.arch();
        String kubeadm = "release/v1.33.4/bin/linux/" + arch + "/kubeadm";
        String archive = "containerd/containerd/releases/download/v%s/containerd-%1$s-linux-%s.tar.gz"
                .formatted(ContainerdSpec.DEFAULT_VERSION, arch);
        String runc = "opencontainers/runc/releases/download/v" + ContainerdSpec.DEFAULT_RUNC_VERSION;
        String cni = "containernetworking/plugins/releases/download/v%s/cni-plugins-linux-%s-v%1$s.tgz"
                .formatted(ContainerdSpec.DEFAULT_CNI_PLUGINS_VERSION, arch);

        String output = odd.run(script + """
                get %s %1$s.sha256
                get %s %2$s.sha256sum
                get %s/runc.%s %3$s/runc.sha256sum
                get %s %5$s.sha256
                echo "$(cat kubeadm.sha256)  kubeadm" | sha256sum --check - *.sha256sum cni*.sha256
                tar -xf containerd*.tar.gz && bin/containerd --version
                tar -tf cni*.tgz
                """.formatted(kubeadm, archive, runc, arch, cni));

        assertThat(output.lines()).filteredOn(line -> line.endsWith(": OK")).hasSize(4);
        assertThat(output).containsPattern("containerd/v2 v?2\\.").contains("./bridge", "./host-local");
    }

    /** Reads the fences instead of trying them, so that a broken one cannot harm the machine. */
    @Test
    void aHostIsFencedOffFromTheMachinesKernel() {
        assertThat(plain.run("findmnt -no OPTIONS -T /proc/sys/vm/swappiness | tail -n 1"))
                .startsWith("ro,");
        assertThat(plain.exec("test -w /proc/sys/net/ipv4/ip_forward").succeeded())
                .isTrue();
        assertThat(plain.run("findmnt -no FSTYPE /proc/sys/kernel/panic; findmnt -no FSTYPE /proc/swaps"))
                .isEqualTo("tmpfs\ntmpfs\n");
        assertThat(plain.run("cat /proc/swaps").lines()).hasSize(1);
        assertThat(plain.run("setpriv --dump"))
                .contains("net_admin")
                .doesNotContain("sys_time", "sys_module", "sys_boot");
        assertThat(plain.run("cat /proc/1/status")).contains("Seccomp:\t2");
    }

    @Test
    void theDiskOutlivesAPowerCutAndARebootButNotAWipe() {
        plain.run("echo kept | tee /etc/mark /var/mark /run/mark");

        plain.powerCut();
        assertThat(plain.isRunning()).isFalse();
        plain.boot();
        assertThat(plain.run("cat /etc/mark /var/mark; test ! -e /run/mark")).isEqualTo("kept\nkept\n");

        plain.run("touch /run/mark");
        plain.reboot();
        assertThat(plain.run("cat /etc/mark /var/mark; test ! -e /run/mark")).isEqualTo("kept\nkept\n");

        plain.wipe();
        assertThat(lab.ssh("plain", List.of("cat /etc/mark /var/mark || echo gone"))
                        .run()
                        .stdout())
                .isEqualTo("gone\n");
    }

    @Test
    void aPasswordUserCanUseSudo() {
        TEST.addPasswordUser("admin", "it's $ecret");

        String sudo = "runuser -u admin -- sudo -S id -u";
        assertThat(plain.shell(sudo).input("it's $ecret\n").run().stdout()).isEqualTo("0\n");
        assertThat(plain.exec(sudo).succeeded()).isFalse();
    }

    @Test
    void theMachinesNetworkIsUntouchedAndDownLeavesNothing() {
        String network = machineNetwork();
        List<ProcessHandle> processes = new ArrayList<>();
        String name;
        try (TestLab brief = TestLab.of(HostOptions.worker("brief"))) {
            name = brief.lab().directory().getFileName().toString();
            brief.host("brief").run("systemctl start containerd");
            onMachine("cat " + brief.host("brief").directory() + "/pid; echo; ip netns pids "
                            + brief.lab().network().name())
                    .lines()
                    .forEach(pid ->
                            processes.add(ProcessHandle.of(Long.parseLong(pid)).orElseThrow()));

            assertThat(machineNetwork()).isEqualTo(network);
            assertThat(traces(name)).contains("/sys/fs/cgroup/", "/run/netns/");
            assertThat(processes).hasSizeGreaterThanOrEqualTo(3);
        }
        assertThat(traces(name)).isEmpty();
        assertThat(machineNetwork()).isEqualTo(network);
        Await.until(
                "the lab's processes to be reaped",
                Duration.ofSeconds(30),
                () -> processes.stream().noneMatch(ProcessHandle::isAlive));
    }

    private Output throughProxy(String proxy) {
        return Program.of(
                        "ssh",
                        "-F",
                        lab.sshConfig().toString(),
                        "-o",
                        "ProxyCommand=" + proxy,
                        odd.address(),
                        "hostname")
                .run();
    }

    private static String machineNetwork() {
        return onMachine("ip -brief address; ip -4 route; ip rule; cat /proc/sys/net/ipv4/ip_forward");
    }

    private static String traces(String name) {
        return onMachine(
                "{ find /run /sys/fs/cgroup %s -maxdepth 2; cat /proc/mounts; } | grep -E '%s([^0-9]|$)' || true"
                        .formatted(TestLab.settings().directory(), name));
    }

    private static String onMachine(String script) {
        return Program.of("sh", "-c", script).run().orFail("look at the machine");
    }
}
