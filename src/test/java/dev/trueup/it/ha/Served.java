package dev.trueup.it.ha;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.it.support.Cluster;
import dev.trueup.it.support.TestLab;
import dev.trueup.lab.LabHost;
import dev.trueup.lab.Output;
import dev.trueup.parts.Certificates;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Reads what a lab host really serves, without trueup. */
final class Served {
    private Served() {}

    static X509Certificate at(LabHost host, int port) {
        String output = host.exec("timeout 10 openssl s_client -connect " + host.address() + ":" + port + " </dev/null")
                .stdout();
        assertThat(output).as("what %s serves at %d", host.name(), port).contains("-----BEGIN CERTIFICATE");
        return Certificates.parse(output.substring(output.indexOf("-----BEGIN CERTIFICATE")))
                .orElseThrow();
    }

    static X509Certificate onDisk(LabHost host, String path) {
        return Certificates.parse(host.run("openssl x509 -in " + path)).orElseThrow();
    }

    /** The rows of trueup certs, by "HOST PATH". */
    static Map<String, JsonNode> listed(TestLab lab) {
        Output output = lab.trueup("certs", "-o", "json").run();
        assertThat(output.exitCode()).as(output.stdout() + output.stderr()).isZero();
        return Cluster.json(output)
                .path("certificates")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path("host").asString() + " "
                                + row.path("path").asString(),
                        row -> row));
    }

    /** A key and a certificate in one text, signed on a control plane with options of openssl x509. */
    static String sign(LabHost signer, String ca, String subject, String dates) {
        return signer.run("""
                cd /etc/kubernetes/pki
                openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /run/test.key -subj %s \\
                  -addext extendedKeyUsage=clientAuth |
                  openssl x509 -req -CA %s.crt -CAkey %<s.key -copy_extensions copy %s
                cat /run/test.key""".formatted(subject, ca, dates));
    }
}
