package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.kubeadm.Layout;
import dev.trueup.lab.Await;
import dev.trueup.lab.HostOptions;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.pki.Issued;
import dev.trueup.schema.Covers;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fields under certificates, on one control plane and a worker with a CA of the user's. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CertificateSettingsIT {
    private static final String COPY = "/etc/kubernetes/cilium/etcd-client.crt";

    @AutoClose
    private static final TestLab LAB = TestLab.of(HostOptions.controlPlane("cp1"), HostOptions.worker("w1"));

    private final Cluster cluster = new Cluster(LAB);
    private final LabHost cp1 = LAB.host("cp1");
    private final LabHost w1 = LAB.host("w1");

    @Test
    @Order(1)
    @Covers({"certificates.ca.certificate", "certificates.ca.key"})
    void aClusterOnTheUsersCaExpiresInMinutesAndComesBack() {
        edit(certificates -> certificates.put("validity", "150s"));
        Issued ca = Issued.authority("Example CA", Instant.now().plus(Duration.ofDays(3650)));
        useCa(ca);
        cluster.apply();
        X509Certificate brief = Served.at(cp1, 6443);
        assertThat(Certificates.isSignedBy(brief, ca.certificate())).isTrue();
        assertThat(Served.onDisk(w1, Layout.CA)).isEqualTo(ca.certificate());
        assertThat(Certificates.end(brief)).isBefore(Instant.now().plusSeconds(150));
        assertThat(cluster.logs()).doesNotContain(ca.keyPem().lines().toList().get(2));
        Await.until(
                "the expiry",
                Cluster.PATIENCE,
                () -> !cp1.exec("kubectl --request-timeout 5s get nodes").succeeded());
        assertThat(Instant.now()).isAfter(Certificates.end(brief).minusSeconds(5));

        edit(certificates -> certificates.put("validity", "90d"));
        cluster.apply();

        assertThat(List.of(6443, 2379, 2380)).allMatch(port -> daysLeft(Served.at(cp1, port)) == 89);
        cluster.assertSettled();
        assertThat(Served.listed(LAB).values())
                .filteredOn(row -> row.path("served").isObject())
                .hasSize(5)
                .allMatch(row -> row.at("/served/state").asString().equals("same"));
        useCa(Issued.authority("Another CA", Instant.now().plus(Duration.ofDays(3650))));
        assertThat(cluster.refusal()).contains("trusts another CA than certificates.ca");
        edit(certificates -> certificates.remove("ca"));
        cluster.assertSettled();
    }

    @Test
    @Order(2)
    @Covers({"certificates.renewBefore", "certificates.validity"})
    void whatEndsWithinRenewBeforeIsRenewed() {
        edit(certificates -> certificates.put("validity", "90d").put("renewBefore", "80d"));
        cluster.apply();
        edit(certificates -> certificates.put("validity", "95d"));
        assertThat(cluster.apply()).containsExactly("cluster: store kubeadm's configuration");
        edit(certificates -> certificates.put("renewBefore", "100d").remove("validity"));

        assertThat(cluster.apply()).contains("cp1: renew certificates and kubeconfigs", "cp1: restart kube-apiserver");

        assertThat(List.of(6443, 2379, 2380)).allMatch(port -> daysLeft(Served.at(cp1, port)) == 364);
        edit(certificates -> certificates.remove("renewBefore"));
        cluster.assertSettled();
    }

    @Test
    @Order(3)
    void aWorkersCopyOfAnEtcdClientCertificateIsShownAndRenewed() {
        cluster.apply();
        w1.shell("mkdir -p /etc/kubernetes/cilium && cd /etc/kubernetes/cilium && cat >both"
                        + " && openssl x509 -in both >etcd-client.crt && openssl pkey -in both >etcd-client.key"
                        + " && chmod 640 etcd-client.crt")
                .input(Served.sign(cp1, "etcd/ca", "/CN=cilium", "-days 1"))
                .run()
                .orFail("put a certificate on w1");
        assertThat(LAB.trueup("status", "-o", "json").run().stdout()).contains("cilium/etcd-client.crt");

        assertThat(cluster.apply()).containsExactly("w1: renew " + COPY);

        assertThat(daysLeft(Served.onDisk(w1, COPY))).isGreaterThan(80);
        assertThat(w1.run("stat -c %a " + COPY).strip()).isEqualTo("640");
        assertThat(w1.run("cd /etc/kubernetes/cilium && curl -sSk --cert etcd-client.crt --key etcd-client.key https://"
                        + cp1.address() + ":2379/version"))
                .contains("etcdserver");
        cluster.assertSettled();
    }

    @Test
    @Order(4)
    @Covers("certificates.kubeletServing")
    void kubeletsServeSignedCertificatesAndNobodyElseGetsOne() {
        cluster.apply();
        requestAsW1("for-another-host", "DNS:w1,IP:" + cp1.address());
        edit(certificates -> certificates.put("kubeletServing", true));

        cluster.apply();

        X509Certificate ca = Served.onDisk(cp1, Layout.CA);
        assertThat(List.of(cp1, w1)).allMatch(host -> Certificates.isSignedBy(Served.at(host, 10250), ca));
        assertThat(Certificates.names(Served.at(w1, 10250))).containsExactlyInAnyOrder("w1", w1.address());
        assertThat(LAB.kubectl("get", "csr", "for-another-host")).contains("Pending");
        assertThat(cluster.plan().stdout()).contains("for-another-host", "is not approved");
        cluster.assertSettled();

        edit(certificates -> certificates.put("kubeletServing", false));
        cluster.apply();

        assertThat(List.of(cp1, w1)).noneMatch(host -> Certificates.isSignedBy(Served.at(host, 10250), ca));
        assertThat(w1.run("ls /var/lib/kubelet/pki")).doesNotContain("kubelet-server");
        edit(certificates -> certificates.remove("kubeletServing"));
        cluster.assertSettled();
    }

    @Test
    @Order(5)
    void certsRenewReplacesEveryCertificateButTheCas() {
        cluster.apply();
        Map<String, JsonNode> before = Served.listed(LAB);

        Output renewal = LAB.trueup("certs", "renew", "--yes").run();

        assertThat(renewal.exitCode()).as(renewal.stdout() + renewal.stderr()).isZero();
        Served.listed(LAB).forEach((name, row) -> {
            boolean kept = name.endsWith("ca.crt") || name.endsWith("/kubelet.crt");
            assertThat(row.path("serial").equals(before.get(name).path("serial")))
                    .as(name)
                    .isEqualTo(kept);
            assertThat(row.at("/served/state").asString("same")).as(name).isEqualTo("same");
        });
        assertThat(LAB.trueup("certs").run().stdout()).contains("6443: this one");
        cluster.assertSettled();
    }

    private void requestAsW1(String name, String names) {
        w1.run("""
                request=$(openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /run/test.key \\
                  -subj /O=system:nodes/CN=system:node:w1 -addext subjectAltName=%s | base64 -w 0)
                curl -sSf --cacert /etc/kubernetes/pki/ca.crt --cert %s -H 'Content-Type: application/json' \\
                  https://%s:6443/apis/certificates.k8s.io/v1/certificatesigningrequests -d '{"metadata": {"name": "%s"},
                  "spec": {"signerName": "kubernetes.io/kubelet-serving", "usages": ["digital signature", "server auth"],
                  "request": "'"$request"'"}}'""".formatted(names, Layout.KUBELET_CLIENT_PEM, cp1.address(), name));
    }

    private static void useCa(Issued ca) {
        edit(certificates ->
                certificates.putObject("ca").put("certificate", ca.pem()).put("key", ca.keyPem()));
    }

    private static void edit(Consumer<ObjectNode> edit) {
        LAB.editFile(file -> edit.accept(file.withObject("/certificates")));
    }

    private static long daysLeft(X509Certificate certificate) {
        return Duration.between(Instant.now(), Certificates.end(certificate)).toDays();
    }
}
