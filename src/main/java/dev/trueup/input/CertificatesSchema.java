package dev.trueup.input;

import dev.trueup.input.Type.Group;
import dev.trueup.spec.CertificatesSpec;
import java.util.Optional;

/** The fields of the cluster's certificates. */
final class CertificatesSchema {
    static final Group CERTIFICATES = Group.of();

    private CertificatesSchema() {}

    static CertificatesSpec certificates(Values certificates) {
        return new CertificatesSpec(Optional.empty(), false);
    }
}
