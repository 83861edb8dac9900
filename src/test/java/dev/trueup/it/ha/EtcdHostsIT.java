package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.HaLab;
import dev.trueup.it.support.Writer;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.schema.Covers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** etcd away from the control planes. */
@Tag("long")
class EtcdHostsIT {
    @AutoClose
    private static final HaLab LAB = new HaLab();

    @Test
    void threeDedicatedHostsAreInstalledAndOneIsReplaced() {
        LAB.blank("cp1", "w1", "e1", "e2", "e3");
        LAB.roles("e3", "etcd", "worker");
        LAB.cluster().apply();

        LAB.assertSettled("cp1", "w1", "e3");
        assertThat(LAB.members("e1")).containsExactly("e1", "e2", "e3");
        assertThat(LAB.host("cp1").exec("pgrep -x etcd").succeeded()).isFalse();
        assertThat(LAB.host("e1").run("ls /etc/kubernetes/pki")).doesNotContain("ca.key", "sa.key");

        try (Writer writer = new Writer(LAB)) {
            LAB.list("cp1", "w1", "e2", "e3", "e4");
            LAB.roles("e3", "etcd", "worker");
            LAB.cluster().apply("--prune");

            LAB.assertSettled("cp1", "w1", "e3");
            assertThat(LAB.members("e4")).containsExactly("e2", "e3", "e4");
            assertThat(etcdServers())
                    .contains(LAB.host("e4").address())
                    .doesNotContain(LAB.host("e1").address());
            assertThat(LAB.host("e1").exec("pgrep -x etcd").succeeded()).isFalse();
            writer.assertNothingLost();
        }
    }

    @Test
    @Covers({"etcd.external.endpoints", "etcd.external.caFile", "etcd.external.certFile", "etcd.external.keyFile"})
    void anExternalEtcdIsUsedAndNeverSwapped() {
        LAB.blank("cp1", "w1", "e1");
        LAB.list("cp1", "w1");
        String address = LAB.host("e1").address();
        startEtcd(LAB.host("e1"), LAB.host("cp1"));
        connectTo("https://" + address + ":2379", "first");
        LAB.cluster().apply();

        LAB.assertSettled("cp1", "w1");
        assertThat(etcdServers()).isEqualTo("https://" + address + ":2379");
        assertThat(LAB.host("cp1").run("ls /etc/kubernetes/manifests /etc/kubernetes/pki"))
                .doesNotContain("etcd");

        connectTo("https://" + address + ":2379,https://" + address + ":2479", "second");
        LAB.cluster().apply();
        assertThat(etcdServers()).endsWith(":2479");
        assertThat(LAB.host("cp1").run("cat /proc/$(pgrep -x kube-apiserver)/cmdline"))
                .contains("/etc/second/client.key");

        LAB.list("cp1", "w1");
        assertThat(LAB.cluster().refusal()).contains("name it in etcd.external");
    }

    private static void connectTo(String endpoints, String folder) {
        LAB.lab()
                .editFile(file -> file.putObject("etcd")
                        .putObject("external")
                        .put("endpoints", endpoints)
                        .put("caFile", "/etc/" + folder + "/ca.crt")
                        .put("certFile", "/etc/" + folder + "/client.crt")
                        .put("keyFile", "/etc/" + folder + "/client.key"));
    }

    /** One self-signed certificate is the CA, the server and the client. */
    private static void startEtcd(LabHost server, LabHost client) {
        String image = Lab.REGISTRY + "/etcd:" + Lab.ETCD_TAG;
        String pair = server.run("""
                cd /root
                openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=etcd -addext subjectAltName=IP:%1$s -keyout key -out crt
                systemctl start containerd
                ctr images pull --plain-http %2$s >/dev/null
                mkdir image && ctr images mount %2$s image >/dev/null
                systemd-run --same-dir /root/image/usr/local/bin/etcd --data-dir /var/tmp/etcd --cert-file crt --key-file key --trusted-ca-file crt \\
                  --client-cert-auth --listen-client-urls https://%1$s:2379,https://%1$s:2479 --advertise-client-urls https://%1$s:2379
                timeout 30 sh -c 'until curl -sf --cacert crt --cert crt --key key https://%1$s:2379/health; do sleep 0.2; done' >&2
                cat crt key""".formatted(server.address(), image));
        client.shell("""
                set -e
                pair=$(cat)
                for folder in /etc/first /etc/second; do
                  mkdir $folder
                  echo "$pair" | openssl x509 | tee $folder/ca.crt >$folder/client.crt
                  echo "$pair" | openssl pkey >$folder/client.key
                done""").input(pair).run().orFail("copy etcd's certificate");
    }

    private static String etcdServers() {
        return LAB.host("cp1")
                .run("tr '\\0' '\\n' </proc/$(pgrep -x kube-apiserver)/cmdline | sed -n 's/^--etcd-servers=//p'")
                .strip();
    }
}
