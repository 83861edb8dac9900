package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Background;
import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.HaLab;
import dev.trueup.it.support.Killer;
import dev.trueup.it.support.Writer;
import dev.trueup.kubeadm.Layout;
import dev.trueup.lab.Await;
import dev.trueup.lab.Concurrently;
import dev.trueup.lab.LabHost;
import dev.trueup.parts.Certificates;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Expiry and renewal on three control planes. The machine's clock is never touched. */
@Tag("long")
class CertificatesIT {
    private static final List<String> CONTROL_PLANES = List.of("cp1", "cp2", "cp3");
    private static final String LONG_AGO = "-not_before 20200101000000Z -not_after 20200102000000Z";
    private static final String END_PODS = """
            for pid in $(grep -lxE 'etcd|kube-apiserver|kube-controller|kube-scheduler' /proc/[0-9]*/comm | cut -d / -f 3); do
              kill -KILL "$pid" || true
            done""";

    @AutoClose
    private static final HaLab LAB = new HaLab();

    @BeforeEach
    void standardCluster() {
        LAB.standard();
    }

    /** cp1's pods run on with what has expired, cp2's crash, and cp3 is as after a reboot. */
    @Test
    void oneApplyBringsBackAClusterWhoseCertificatesHaveExpired() {
        String identity = LAB.identity();
        try (Writer writer = new Writer(LAB)) {
            Concurrently.forEach(CONTROL_PLANES, name -> issueForSeconds(LAB.host(name)));
            List.of("cp1", "cp3", "w1").forEach(name -> giveKubeletAnExpiredCertificate(LAB.host(name)));
            X509Certificate brief = Served.onDisk(LAB.host("cp3"), Layout.certificate("etcd/peer"));
            Await.until(
                    "the expiry",
                    Cluster.PATIENCE,
                    () -> Instant.now().isAfter(Certificates.end(brief).plusSeconds(5)));
            List.of("cp2", "cp3").forEach(name -> LAB.host(name).run(END_PODS));
            assertThat(LAB.host("cp1")
                            .exec("kubectl --request-timeout 5s get nodes")
                            .succeeded())
                    .isFalse();
            assertThat(Served.listed(LAB.lab()))
                    .hasEntrySatisfying("cp2 " + Layout.certificate("apiserver"), CertificatesIT::assertExpired)
                    .hasEntrySatisfying("w1 " + Layout.KUBELET_CONF, CertificatesIT::assertExpired);

            LAB.cluster().apply();

            writer.assertNothingLost();
        }
        Instant months = Instant.now().plus(Duration.ofDays(300));
        for (String name : CONTROL_PLANES) {
            assertThat(List.of(6443, 2379, 2380))
                    .allMatch(port ->
                            Certificates.end(Served.at(LAB.host(name), port)).isAfter(months));
        }
        assertThat(Served.listed(LAB.lab()).values())
                .allMatch(row -> row.path("state").asString().equals("valid"));
        assertThat(LAB.identity()).isEqualTo(identity);
        LAB.assertStandard();
    }

    @Test
    void aPlainApplyFinishesARenewalThatIsKilledAnywhere() throws InterruptedException {
        LabHost cp2 = LAB.host("cp2");
        String identity = LAB.identity();
        X509Certificate before = Served.at(cp2, 6443);
        X509Certificate others = Served.at(LAB.host("cp3"), 6443);
        X509Certificate kubelets = Served.onDisk(LAB.host("w1"), Layout.KUBELET_CLIENT_PEM);
        List<String> processes = staticPods(cp2);
        Instant began = Instant.now();
        try (Writer writer = new Writer(LAB)) {
            killRenewal("w1", "start w1: renew the kubelet's client certificate", Layout.BOOTSTRAP_CONF);
            killRenewal("cp2", "done cp2: renew certificates and kubeconfigs", Layout.ADMIN_CONF);

            Set<String> kills = LAB.killAtEveryBoundary(_ -> true, "apply", "--yes");

            System.out.println("killed at " + kills);
            assertThat(kills).contains("start cp2: restart etcd");
            writer.assertNothingLost();
        }
        // Not by the kills: a leader ends by itself while its API server is away, and then needs no restart.
        assertThat(staticPods(cp2)).hasSize(4).doesNotContainAnyElementsOf(processes);
        assertThat(Served.at(cp2, 6443))
                .isNotEqualTo(before)
                .isEqualTo(Served.onDisk(cp2, Layout.certificate("apiserver")));
        assertThat(Certificates.end(Served.at(cp2, 2380))).isAfter(began.plus(Duration.ofDays(365)));
        assertThat(Served.at(LAB.host("cp3"), 6443)).isEqualTo(others);
        assertThat(Served.onDisk(LAB.host("w1"), Layout.KUBELET_CLIENT_PEM).getPublicKey())
                .isNotEqualTo(kubelets.getPublicKey());
        assertThat(LAB.identity()).isEqualTo(identity);
        LAB.assertStandard();
    }

    @Test
    void aControlPlaneGetsTheKeysThatItLostFromAnother() {
        LabHost cp1 = LAB.host("cp1");
        String digests = "cd /etc/kubernetes/pki && sha256sum sa.key sa.pub ca.key front-proxy-ca.key etcd/ca.key";
        String before = cp1.run(digests);
        cp1.run("cd /etc/kubernetes/pki && rm sa.key ca.key etcd/ca.key && : >front-proxy-ca.key");

        assertThat(LAB.cluster().apply()).containsExactly("cp1: repair certificates and kubeconfigs");

        assertThat(cp1.run(digests)).isEqualTo(before).isEqualTo(LAB.host("cp3").run(digests));
        // The key's first lines are its public half.
        assertThat(LAB.cluster().logs())
                .doesNotContain(cp1.run("sed -n 12p /etc/kubernetes/pki/ca.key").strip());
        LAB.assertStandard();
    }

    private static List<String> staticPods(LabHost host) {
        return host.run("grep -slxE 'etcd|kube-apiserver|kube-controller|kube-scheduler' /proc/[0-9]*/comm || true")
                .lines()
                .toList();
    }

    /** Once the boundary is passed and the file exists. */
    private static void killRenewal(String host, String boundary, String file) throws InterruptedException {
        try (Background run = Background.start(LAB.lab().trueup("certs", "renew", "--yes", "--limit", host))) {
            assertThat(run.awaitLine(line -> Killer.boundary(line).equals(Optional.of(boundary))))
                    .as(boundary)
                    .isPresent();
            LAB.host(host).run("timeout 60 sh -c 'until [ -e " + file + " ]; do sleep 0.02; done'");
            run.kill();
        }
    }

    /** With kubeadm's own renewal. The two that read their kubeconfig only once are made to read it. */
    private static void issueForSeconds(LabHost host) {
        host.run("""
                printf '%%s\\n' 'apiVersion: kubeadm.k8s.io/v1beta4' 'kind: InitConfiguration' \\
                  'localAPIEndpoint: {advertiseAddress: %s}' --- 'apiVersion: kubeadm.k8s.io/v1beta4' \\
                  'kind: ClusterConfiguration' "kubernetesVersion: $(kubeadm version -o short)" \\
                  'certificateValidityPeriod: 20s' >/run/brief.yaml
                kubeadm certs renew all --config /run/brief.yaml
                """.formatted(host.address()) + END_PODS.replace("etcd|kube-apiserver|", ""));
    }

    private static void giveKubeletAnExpiredCertificate(LabHost host) {
        host.shell("cat >" + Layout.KUBELET_CLIENT_PEM + " && systemctl restart kubelet")
                .input(Served.sign(LAB.host("cp1"), "ca", "/O=system:nodes/CN=system:node:" + host.name(), LONG_AGO))
                .run()
                .orFail("replace the kubelet's certificate");
    }

    private static void assertExpired(JsonNode row) {
        assertThat(row.path("state").asString()).isEqualTo("expired");
    }
}
