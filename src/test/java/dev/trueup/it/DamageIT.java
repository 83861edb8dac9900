package dev.trueup.it;

import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.Diagnosed;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.Await;
import dev.trueup.lab.Lab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Damage of many kinds to one cluster: plan finds it or doctor names it, and apply repairs what it can. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@ExtendWith(SoftAssertionsExtension.class)
class DamageIT {
    @AutoClose
    private static final TestLab LAB = TestLab.threeHosts();

    private static final Cluster CLUSTER = new Cluster(LAB);
    private static final int ETCD_QUOTA_MIB = 32;

    /** Gives a script on the control plane {@code etcd PATH JSON}, as docs/doctor.md does. */
    private static final String ETCD = """
            cd /etc/kubernetes/pki/etcd
            etcd() { curl -sS --cacert ca.crt --cert peer.crt --key peer.key "https://127.0.0.1:2379/v3/$1" -d "$2"; }
            """;

    private final LabHost cp1 = LAB.host("cp1");
    private final LabHost w1 = LAB.host("w1");
    private final LabHost w2 = LAB.host("w2");

    @BeforeAll
    static void install() {
        LAB.editFile(file -> file.withObject("/etcd/args").put("quota-backend-bytes", "" + (ETCD_QUOTA_MIB << 20)));
        CLUSTER.apply();
    }

    private static void repair() {
        CLUSTER.apply();
        Diagnosed.await(LAB, "a clean bill of health", run -> run.causes().isEmpty());
    }

    private static String probeObjects() {
        return CLUSTER.system("get", "pods,services", "-l", "trueup-probe", "-o", "name");
    }

    @Test
    @Order(1)
    void aHealthyClusterHasNoFindingAndIsLeftAsItWas(SoftAssertions softly) {
        Map<String, String> files = CLUSTER.hostFiles();
        String objects = CLUSTER.objectVersions();
        CLUSTER.system("create", "service", "clusterip", "left-by-a-killed-probe", "--tcp=80");
        CLUSTER.system("label", "service", "left-by-a-killed-probe", "trueup-probe=earlier");

        Diagnosed run = Diagnosed.of(LAB, "--probe-image", Lab.BUSYBOX_IMAGE);

        softly.assertThat(run.causes()).as("%s", run).isEmpty();
        softly.assertThat(run.json().path("unchecked")).isEmpty();
        softly.assertThat(run.traffic(true)).hasSize(9 + 3 + 3).contains("pod cp1 w2", "pod w2 w1");
        softly.assertThat(probeObjects()).isEmpty();
        softly.assertThat(CLUSTER.hostFiles()).isEqualTo(files);
        softly.assertThat(CLUSTER.objectVersions()).isEqualTo(objects);
    }

    @Test
    @Order(2)
    void theProbeSaysWhichWayFailsAndAlwaysCleansUp(SoftAssertions softly) throws InterruptedException {
        softly.assertThat(Diagnosed.of(LAB, "--probe").about("probe w1"))
                .contains("image cannot be pulled", Lab.REGISTRY + "/e2e-test-images/busybox", "--probe-image");

        String rule = " FORWARD -i eth0 -d 10.244.0.0/16 -j DROP";
        w2.run("iptables -I" + rule);
        try {
            Diagnosed run = Diagnosed.of(LAB, "--probe-image", Lab.BUSYBOX_IMAGE);
            softly.assertThat(run.causes()).containsExactly("traffic cluster");
            softly.assertThat(run.about("traffic cluster")).contains("4 of 9", "start or end on w2", "w1 -> w2");
            softly.assertThat(run.traffic(true)).contains("pod cp1 w1", "pod w2 w2");

            try (Background killed = Background.start(LAB.trueup("doctor", "--probe-image", Lab.BUSYBOX_IMAGE))) {
                Await.until(
                        "the probe's pods",
                        Duration.ofSeconds(60),
                        () -> probeObjects().contains("client"));
                killed.kill();
            }
            Await.until(
                    "the probe's pods to go",
                    Duration.ofSeconds(30),
                    () -> probeObjects().isEmpty());
        } finally {
            w2.run("iptables -D" + rule);
        }
    }

    @Test
    @Order(3)
    void planShowsWhatApplyThenOverwrites(SoftAssertions softly) {
        cp1.run("""
                sed -i 's/--leader-elect=true/--leader-elect=false/' /etc/kubernetes/manifests/kube-scheduler.yaml
                systemctl disable kubelet
                """);
        w1.run("""
                echo 'maxPods: 11' >>/var/lib/kubelet/config.yaml
                echo 0 >/proc/sys/net/ipv4/ip_forward
                rm /etc/cni/net.d/10-trueup.conflist
                """);
        w2.run("""
                touch /var/lib/kubelet/config.yaml
                sed -i 's/restrict_oom_score_adj = true/restrict_oom_score_adj = false/' /etc/containerd/config.toml
                ip route flush proto 177
                grep -v trueup /etc/hosts >/tmp/hosts; cat /tmp/hosts >/etc/hosts
                """);
        CLUSTER.system("delete", "configmap/kubeadm-config", "daemonset/kube-proxy");
        CLUSTER.system("scale", "deployment/coredns", "--replicas=0");
        LAB.kubectl("delete", "clusterrolebinding", "kubeadm:kubelet-bootstrap");
        LAB.kubectl("label", "node", "cp1", "node-role.kubernetes.io/control-plane-");

        Output plan = CLUSTER.plan();
        softly.assertThat(plan.exitCode()).isEqualTo(2);
        softly.assertThat(plan.stdout())
                .containsPattern("\\| -.*--leader-elect=false")
                .containsPattern("\\| -.*maxPods: 11")
                .containsPattern("\\| -.*restrict_oom_score_adj.*false")
                .containsPattern("\\| -.*replicas: 0")
                .contains(
                        "kubelet is disabled and would not start at boot",
                        "config.yaml is written but not loaded",
                        "ip_forward",
                        "10-trueup.conflist",
                        "route",
                        "/etc/hosts",
                        "ConfigMap kube-system/kubeadm-config is missing",
                        "DaemonSet kube-system/kube-proxy is missing",
                        "kubeadm:kubelet-bootstrap is missing",
                        "label node-role.kubernetes.io/control-plane");
        softly.assertThat(Diagnosed.of(LAB).about("drift cluster")).contains("kubeadm-config", "trueup apply");

        repair();
        softly.assertThat(cp1.run("ps -o args= -C kube-scheduler; systemctl is-enabled kubelet"))
                .contains("--leader-elect=true", "\nenabled");
        softly.assertThat(LAB.kubectl("get", "--raw", "/api/v1/nodes/w1/proxy/configz"))
                .contains("\"maxPods\":110");
        LAB.assertServiceAnswers("w1", "w2");
    }

    @Test
    @Order(4)
    void troubleAroundTheClusterIsNamed(SoftAssertions softly) {
        String kubeletRule = " INPUT -p tcp --dport 10250 -j REJECT --reject-with tcp-reset";
        String apiRule = " INPUT -s " + w1.address() + " -p tcp --dport 6443 -j DROP";
        cp1.run("iptables -I" + apiRule + """

                cd /etc/kubernetes/pki
                resign() { openssl x509 -in "$1.crt" -out "$1.crt" -CA "$2.crt" -CAkey "$2.key" -not_before 20200101000000Z -not_after "$3"; }
                resign etcd/healthcheck-client etcd/ca 20210101000000Z
                cp -p etcd/server.crt /root
                resign etcd/server etcd/ca "$(date -u -d '+9 days' +%Y%m%d%H%M%SZ)"
                touch -r /root/server.crt etcd/server.crt
                """);
        w1.run("""
                printf '#!/bin/sh\\nexec /usr/bin/date -d "+10 min" "$@"\\n' >/usr/local/bin/date && chmod +x /usr/local/bin/date
                mount -t tmpfs -o size=1m small /var/log
                ! cat /dev/zero >/var/log/filler
                """);
        w2.run("iptables -I" + kubeletRule + """

                printf '[Service]\\nEnvironment=HTTPS_PROXY=http://me:hunter2hunter2@127.0.0.1:9 NO_PROXY=10.77.0.0/24\\n' \\
                  >/etc/systemd/system/kubelet.service.d/http-proxy.conf
                systemctl daemon-reload && systemctl restart kubelet
                timeout 60 sh -c 'until curl -sf 127.0.0.1:10248/healthz && ss -ltn | grep -q :10250; do sleep 0.2; done'
                mount -t tmpfs -o nr_inodes=8 few /var/log
                for i in 1 2 3 4 5 6 7 8; do touch /var/log/$i || true; done
                """);
        try {
            Diagnosed run = Diagnosed.of(LAB);
            softly.assertThat(run.about("port w1")).contains("Port 6443 of cp1 is blocked");
            softly.assertThat(run.about("port w2")).contains("Port 10250 is blocked for cp1", "is refused");
            softly.assertThat(run.about("clock w1")).containsPattern("at least \\d{3} s ahead of that of cp1");
            softly.assertThat(run.about("disk w1")).contains("is full", "/var/log: 0 of 1 MiB");
            softly.assertThat(run.about("disk w2")).contains("is out of inodes", "/var/log: 0 of 8");
            softly.assertThat(run.about("proxy w2"))
                    .contains("traffic of kubelet", "does not cover api.lab.trueup.internal", "http-proxy.conf");
            softly.assertThat(run.about("certificate cp1"))
                    .contains("has expired", "healthcheck-client.crt ended at 2021")
                    .contains("will expire within 30 days", "server.crt ends at");
            softly.assertThat(run.toString()).doesNotContain("hunter2");
        } finally {
            cp1.run("iptables -D" + apiRule + "; cp -p /root/server.crt /etc/kubernetes/pki/etcd");
            w1.run("rm /usr/local/bin/date; umount -l /var/log");
            w2.run("iptables -D" + kubeletRule + """

                    umount -l /var/log
                    rm /etc/systemd/system/kubelet.service.d/http-proxy.conf
                    systemctl daemon-reload && systemctl restart kubelet
                    """);
        }
        repair();
        cp1.run("openssl x509 -checkend 86400 -in /etc/kubernetes/pki/etcd/healthcheck-client.crt");
    }

    @Test
    @Order(5)
    void aStoppedOrCrashingServiceIsOneFindingWithAllThatFollows(SoftAssertions softly) {
        w1.run("echo 'maxPods: many' >>/var/lib/kubelet/config.yaml; systemctl restart kubelet");
        w2.run("systemctl stop containerd; systemctl restart kubelet");
        cp1.run("sed -i 's/--leader-elect=true/--no-such-flag/' /etc/kubernetes/manifests/kube-scheduler.yaml");
        try {
            LAB.kubectl("wait", "node/w1", "node/w2", "--for=condition=Ready=Unknown", "--timeout=90s");
            Diagnosed run = Diagnosed.await(
                    LAB, "both kubelets to be down", it -> it.about("unit w1").contains("exits"));
            softly.assertThat(run.causes()).as("%s", run).containsExactly("unit w1", "unit w2", "control-plane cp1");
            softly.assertThat(run.about("unit w1")).contains("maxPods", "Run trueup apply", "config.yaml differs");
            softly.assertThat(run.consequencesOf("unit w1")).contains("node w1");
            softly.assertThat(run.about("unit w2")).contains("containerd is stopped");
            softly.assertThat(run.consequencesOf("unit w2")).contains("unit w2", "node w2");
            softly.assertThat(run.about("control-plane cp1"))
                    .contains("kube-scheduler", "unknown flag: --no-such-flag");
        } finally {
            repair();
        }
    }

    @Test
    @Order(6)
    void crashingAddOnsAreQuoted(SoftAssertions softly) {
        CLUSTER.system("patch", "configmap/kube-proxy", "-p", "{\"data\":{\"config.conf\":\"kind: Nonsense\"}}");
        CLUSTER.system("patch", "configmap/coredns", "-p", "{\"data\":{\"Corefile\":\".:53 {\\n nonsense\\n}\"}}");
        CLUSTER.system("delete", "pods", "-l", "k8s-app=kube-proxy", "--field-selector", "spec.nodeName=cp1", "--now");
        String dnsPod =
                CLUSTER.system("get", "pods", "-l", "k8s-app=kube-dns", "-o", "jsonpath={.items[0].metadata.name}");
        LAB.kubectl("cordon", "cp1");
        CLUSTER.system("delete", "pod", dnsPod, "--now", "--wait=false");
        try {
            Diagnosed run = Diagnosed.await(
                    LAB,
                    "both add-ons to crash",
                    it -> it.about("addon cp1").contains("last lines of kube-proxy")
                            && (it.about("addon w1") + it.about("addon w2")).contains("last lines of coredns"));
            softly.assertThat(run.about("addon cp1")).contains("Nonsense", "Run trueup apply");
            softly.assertThat(run.about("addon w1") + run.about("addon w2")).contains("Unknown directive 'nonsense'");
        } finally {
            LAB.kubectl("uncordon", "cp1");
            CLUSTER.system("delete", "configmap/coredns");
            repair();
        }
    }

    @Test
    @Order(7)
    void etcdIsNamedBeforeItIsFullAndWhenItIs(SoftAssertions softly) {
        // Puts 1 MiB at a time under the key "fill".
        String fill = ETCD + """
                { printf '{"key":"ZmlsbA==","value":"'; head -c 1048576 /dev/zero | base64 -w 0; printf '"}'; } >/tmp/put.json
                size() { curl -s 127.0.0.1:2381/metrics | awk '$1 == "etcd_mvcc_db_total_size_in_bytes" { printf "%d", $2 / 1048576 }'; }
                fill() { for i in $(seq 60); do [ "$(size)" -lt "$1" ] || break; etcd kv/put @/tmp/put.json; done; }
                """;
        cp1.run(fill + "fill " + ETCD_QUOTA_MIB * 85 / 100);
        try {
            softly.assertThat(Diagnosed.of(LAB).about("etcd cp1")).contains("near its quota", "quota of 32 MiB");
            cp1.run(fill + "fill 64");
            Diagnosed run = Diagnosed.of(LAB);
            softly.assertThat(run.causes()).as("%s", run).containsExactly("etcd cp1");
            softly.assertThat(run.about("etcd cp1")).contains("NOSPACE", "trueup etcd defrag");
        } finally {
            cp1.run(ETCD + """
                    etcd kv/deleterange '{"key":"ZmlsbA=="}'
                    """);
            LAB.trueup("etcd", "defrag", "--yes").run().orFail("defragment etcd");
        }
        repair();
    }

    @Test
    @Order(8)
    void withTheApiDownAndAHostGoneThereIsADiagnosisAndAReportWithoutSecrets(
            SoftAssertions softly, @TempDir Path folder) throws IOException {
        String keyLine = cp1.run("sed -n 3p /etc/kubernetes/pki/ca.key").strip();
        String adminKey = cp1.run("awk '/client-key-data/ { print substr($2, 100, 60) }' /etc/kubernetes/admin.conf")
                .strip();
        cp1.run("""
                cd /etc/kubernetes
                mkdir -p trueup/kube-apiserver /var/lib/trueup/v1/healthy
                echo 'key: planted-encryption-key' | tee trueup/kube-apiserver/encryption.yaml >/var/lib/trueup/v1/healthy/planted
                log=$(ls -t /var/log/pods/kube-system_etcd-*/etcd/*.log | head -n 1)
                { echo 'kept line: planted-variable, abcdef.plantedtoken0123, planted-registry-login'; cat pki/ca.key; } >>"$log"
                sed -i -e 's/--allow-privileged=true/--no-such-flag/' \\
                  -e 's/^    image:.*/    env: [{name: HARMLESS, value: planted-variable}]\\n&/' manifests/kube-apiserver.yaml
                timeout 20 sh -c 'while curl -skf https://127.0.0.1:6443/readyz; do sleep 0.2; done' || true
                kill -KILL $(ps -o pid= -C kube-apiserver) || true
                """);
        w1.run("""
                printf '[Service]\\nEnvironment=HTTPS_PROXY=http://me:planted-proxy-login@127.0.0.1:9\\n' \\
                  >/etc/systemd/system/kubelet.service.d/http-proxy.conf
                systemctl daemon-reload && systemctl restart kubelet
                """);
        w2.powerCut();
        Path archive = folder.resolve("report.tar.gz");
        CLUSTER.withFile(
                file -> file.withObject("/containerd/registries/other.test")
                        .put("username", "me")
                        .put("password", "planted-registry-login"),
                () -> {
                    Diagnosed.await(
                            LAB,
                            "the API server to crash",
                            it -> it.about("control-plane cp1").contains("unknown flag"));
                    Diagnosed run = Diagnosed.of(LAB, "--probe", "--report", archive.toString());
                    softly.assertThat(run.causes())
                            .as("%s", run)
                            .containsSubsequence("access w2", "proxy w1", "control-plane cp1");
                    softly.assertThat(run.consequencesOf("control-plane cp1")).contains("api cluster");
                    softly.assertThat(run.json().path("unchecked").toString()).contains("the pods' traffic");
                });

        String content = Program.of("tar", "-xzOf", archive.toString()).run().orFail("unpack the report");
        softly.assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(archive)))
                .isEqualTo("rw-------");
        softly.assertThat(Program.of("tar", "-tzf", archive.toString()).run().stdout())
                .contains("diagnosis.txt", "plan.json", "facts.json", "hosts/w1/logs/kubelet.log")
                .contains("hosts/cp1/manifests/kube-apiserver.yaml");
        softly.assertThat(content.lines()
                        .filter(line -> line.contains("planted") || line.contains(keyLine) || line.contains(adminKey)))
                .isEmpty();
        for (String kept : List.of("\"format\" : 1", "kept line", "HARMLESS", "unknown flag: --no-such-flag")) {
            softly.assertThat(content.contains(kept)).as(kept).isTrue();
        }

        cp1.run("rm /etc/kubernetes/trueup/kube-apiserver/encryption.yaml /var/lib/trueup/v1/healthy/planted");
        w1.run(
                "rm /etc/systemd/system/kubelet.service.d/http-proxy.conf; systemctl daemon-reload; systemctl restart kubelet");
        w2.boot();
        repair();
    }
}
