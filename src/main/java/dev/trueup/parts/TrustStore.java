package dev.trueup.parts;

import dev.trueup.engine.Change;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProcessFact;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** os.caBundle in a host's trust store, for the parts whose processes read that store only as they start. */
public final class TrustStore {
    /**
     * Names the certificates that trueup added. It is written after every rebuild of the store, the one that takes the
     * last of them out included, so a process that is older than this file trusts something else. The live bundle would
     * not do, since the distribution rewrites it too.
     */
    public static final String RECORD = "/etc/trueup/trust-store";

    private TrustStore() {}

    /** The host trusts what the file says. */
    public static Milestone current(Host host) {
        return new Milestone("trust store", host.target());
    }

    /** Gives a running process a reason to restart if the store is newer than it, or changes in this round. */
    public static void explainRestart(ClusterSpec spec, Host host, ProcessFact process, Change.Builder change) {
        if (!differences(spec, host.facts()).isEmpty()) {
            change.because("the host's trust store changes").follows(current(host));
        } else if (!host.facts().writtenSince(process, List.of(RECORD)).isEmpty()) {
            change.because("the host's trust store has changed since it started");
        }
    }

    /** How what a host trusts differs from the file. */
    public static List<String> differences(ClusterSpec spec, HostFacts host) {
        Map<String, X509Certificate> wanted = wanted(spec);
        List<String> reasons = new ArrayList<>();
        wanted.forEach((name, certificate) -> {
            if (!host.lines("trusted").contains(name)) {
                reasons.add(certificate.getSubjectX500Principal().getName() + " is not trusted");
            }
        });
        String recorded = host.text(RECORD).orElse(ManagedFiles.HEADER);
        if (reasons.isEmpty() && !recorded.equals(ManagedFiles.HEADER + recordText(spec))) {
            reasons.add("the trust store was last built from another os.caBundle");
        }
        return reasons;
    }

    /** The bundle's certificates, each under a name that only it has. */
    public static Map<String, X509Certificate> wanted(ClusterSpec spec) {
        Map<String, X509Certificate> named = new TreeMap<>();
        Pattern.compile("(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----")
                .matcher(spec.os().caBundle().orElse(""))
                .results()
                .flatMap(block -> Certificates.parse(block.group()).stream())
                .forEach(certificate -> named.put(name(certificate), certificate));
        return named;
    }

    /** What {@link #RECORD} holds under its header. */
    public static String recordText(ClusterSpec spec) {
        return wanted(spec).keySet().stream().map(name -> name + "\n").collect(Collectors.joining());
    }

    /** Gives a script {@code $live_bundle} and {@code rebuild_trust_store}. */
    public static Script functions() {
        return Script.of(TrustStore.class, "trust-store");
    }

    private static String name(X509Certificate certificate) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded());
            return "trueup-" + HexFormat.of().formatHex(digest, 0, 8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
