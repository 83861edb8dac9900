package dev.trueup.input;

import static dev.trueup.input.Field.defaulted;
import static dev.trueup.input.Field.optional;
import static dev.trueup.input.Type.Simple.BOOLEAN;
import static dev.trueup.input.Type.Simple.DURATION;
import static dev.trueup.input.Type.Simple.PRIVATE_KEY;

import dev.trueup.input.Type.Group;
import dev.trueup.spec.CertificatesSpec;
import dev.trueup.spec.Secret;
import java.time.Duration;

/** The fields of the cluster's certificates, and the record that they become. */
final class CertificatesSchema {
    private static final Group CA = Group.of(
            optional("certificate", Type.Simple.CERTIFICATES, "The CA's certificate, without its chain."),
            optional("key", PRIVATE_KEY, "Its RSA or ECDSA key, which every control plane gets."));

    static final Group CERTIFICATES = Group.of(
            defaulted("renewBefore", DURATION, "30d", "How long before its end `apply` renews a certificate."),
            optional("validity", DURATION, "How long new certificates last, instead of a year."),
            defaulted("kubeletServing", BOOLEAN, "false", "Whether the cluster's CA signs what the kubelets serve."),
            optional("ca", CA, "Your own CA for a new cluster."));

    private CertificatesSchema() {}

    static CertificatesSpec certificates(Values certificates) {
        Values ca = certificates.group("ca");
        return new CertificatesSpec(
                certificates.get("renewBefore", Duration.class),
                certificates.find("validity", Duration.class),
                certificates.get("kubeletServing", Boolean.class),
                ca.find("certificate", String.class),
                ca.find("key", Secret.class));
    }
}
