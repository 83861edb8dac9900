package dev.trueup.spec;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The API server.
 *
 * @param sans more names and addresses for its certificate
 * @param authentication an AuthenticationConfiguration
 */
public record ApiServerSpec(
        ComponentSpec component,
        List<String> sans,
        Audit audit,
        Oidc oidc,
        Optional<Document> authentication,
        Admission admission,
        Encryption encryption) {
    public ApiServerSpec {
        sans = List.copyOf(sans);
    }

    /** Auditing is on when there is a policy. The age is in days, and the size in megabytes. */
    public record Audit(Optional<Document> policy, String logPath, int maxAge, int maxBackups, int maxSize) {
        public static final Audit OFF = new Audit(Optional.empty(), "/var/log/kubernetes/audit/audit.log", 30, 10, 100);
    }

    /**
     * One OpenID Connect provider.
     *
     * @param flags the API server's --oidc-* flags, without their dashes
     * @param ca in PEM
     */
    public record Oidc(Map<String, String> flags, Optional<String> ca) {
        public Oidc {
            flags = Trees.sorted(flags);
        }

        public boolean isSet() {
            return !flags.isEmpty() || ca.isPresent();
        }
    }

    /** Admission plugins beside the defaults, and their AdmissionConfiguration. */
    public record Admission(List<String> enable, List<String> disable, Optional<Document> config) {}

    /**
     * Encryption at rest.
     *
     * @param keyName another name makes another key
     */
    public record Encryption(Provider provider, String keyName, List<String> resources) {
        public static final String FIRST_KEY = "key1";

        /** The cipher. */
        public enum Provider {
            NONE,
            SECRETBOX,
            AESCBC,
            AESGCM
        }

        public boolean isOn() {
            return provider != Provider.NONE;
        }
    }
}
