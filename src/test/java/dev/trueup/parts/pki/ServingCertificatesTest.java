package dev.trueup.parts.pki;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trueup.engine.Change;
import dev.trueup.engine.Deferred;
import dev.trueup.engine.Notice;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Target;
import java.io.IOException;
import java.io.StringWriter;
import java.security.KeyPair;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ServingCertificatesTest {
    private static final String SUBJECT = "O=system:nodes,CN=system:node:w1";

    private final PkiScene scene = new PkiScene("certificates: {kubeletServing: true}", "cp1", "w1");

    @Test
    void aKubeletsOwnRequestIsApprovedAndItsServingAwaited() throws Exception {
        scene.host("cp1").reading("serves-signed", "yes");

        Plan plan = plan(request(SUBJECT, "w1 192.0.2.2"));

        assertThat(plan.changes()).singleElement().extracting(Change::target).isEqualTo(Target.host("w1"));
        assertThat(plan.deferred()).singleElement().extracting(Deferred::target).isEqualTo(Target.host("w1"));
        assertThat(plan.notices()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "O=system:nodes,CN=system:node:cp1 | w1 | its subject",
                "O=system:masters,CN=system:node:w1 | w1 | its subject",
                "O=system:nodes,O=system:masters,CN=system:node:w1 | w1 | its subject",
                "O=system:nodes,CN=system:node:w1 | w1 192.0.2.1 | 192.0.2.1",
                "O=system:nodes,CN=system:node:w1 | w1 kubernetes.default | kubernetes.default",
                "O=system:nodes,CN=system:node:w1 | '' | no plain list of names"
            })
    void anotherSubjectOrNameIsNot(String subject, String names, String why) throws Exception {
        assertLeftAlone(request(subject, names), why);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "username | \"system:node:w9\" | does not come from a host",
                "username | \"system:node:cp1\" | its subject",
                "groups | [\"system:authenticated\"] | does not come from a host",
                "usages | [\"server auth\", \"client auth\"] | other usages",
                "request | \"!\" | cannot be read",
                "request | \"LS0tLS1CRUdJTiBYLS0tLS0K\" | cannot be read"
            })
    void norIsAnotherRequesterOrUsage(String field, String value, String why) throws Exception {
        ObjectNode request = request(SUBJECT, "w1");
        request.withObject("/spec").set(field, JsonMapper.shared().readTree(value));

        assertLeftAlone(request, why);
    }

    @Test
    void turningItOffRemovesTheCertificateUnlessTheUserAsksForIt() {
        for (String more : List.of("", "kubelet: {config: {serverTLSBootstrap: true}}")) {
            PkiScene off = new PkiScene(more, "cp1");
            off.host("cp1").file(ServingCertificatesPart.STORE, "");

            assertThat(off.plan(new ServingCertificatesPart()).changes()).hasSize(more.isEmpty() ? 1 : 0);
        }
    }

    private void assertLeftAlone(ObjectNode request, String why) {
        Plan plan = plan(request);
        assertThat(plan.changes()).isEmpty();
        assertThat(plan.notices())
                .singleElement()
                .extracting(Notice::message)
                .asString()
                .contains(why);
    }

    private Plan plan(ObjectNode request) {
        scene.host("cp1").reading("serving-request", request.toString());
        return scene.plan(new ServingCertificatesPart());
    }

    private static ObjectNode request(String subject, String names) throws IOException, OperatorCreationException {
        KeyPair keys = Issued.newKeys();
        var builder = new JcaPKCS10CertificationRequestBuilder(new X500Name(subject), keys.getPublic());
        if (!names.isEmpty()) {
            byte[] list = Issued.alternatives(List.of(names.split(" ", -1))).getEncoded();
            builder.addAttribute(
                    PKCSObjectIdentifiers.pkcs_9_at_extensionRequest,
                    new Extensions(new Extension(Extension.subjectAlternativeName, false, list)));
        }
        StringWriter pem = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
            writer.writeObject(builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
        }
        return (ObjectNode) JsonMapper.shared().readTree("""
                {"metadata": {"name": "csr-1"}, "status": {}, "spec": {"signerName": "kubernetes.io/kubelet-serving",
                 "username": "system:node:w1", "groups": ["system:nodes"], "usages": ["digital signature", "server auth"],
                 "request": "%s"}}""".formatted(PkiScene.base64(pem.toString())));
    }
}
