package dev.trueup.parts.pki;

import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Membership;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A shared key that a host can sign with.
 *
 * @param publicText the CA's certificate or the public key, as PEM
 * @param isWhole the public file is in place too, and did not have to be pieced together
 */
record Holding(Host host, SharedKey key, String publicText, boolean isWhole) {
    static Optional<Holding> of(Host host, SharedKey key) {
        return key.isAuthority() ? authority(host, key) : serviceAccountKey(host, key);
    }

    /** Whether a host that lacks this key trusts another CA in its place. */
    boolean displaces(HostFacts other) {
        return certificate()
                .flatMap(ca -> certificate(other, key).map(theirs -> !Certificates.sameAuthority(ca, theirs)))
                .orElse(false);
    }

    Optional<X509Certificate> certificate() {
        return key.isAuthority() ? Certificates.parse(publicText) : Optional.empty();
    }

    /** Several only for sa.pub, while a key is being rotated. */
    Set<String> publicKeys() {
        return certificate().map(ca -> Set.of(KeyPairs.publicHalf(ca))).orElseGet(() -> bodies(publicText));
    }

    private static Optional<X509Certificate> certificate(HostFacts host, SharedKey key) {
        return key == SharedKey.CLUSTER_CA ? Membership.authority(host) : Certificates.at(host, key.publicPath());
    }

    private static Optional<Holding> authority(Host host, SharedKey key) {
        boolean whole = Certificates.at(host.facts(), key.publicPath()).isPresent();
        return certificate(host.facts(), key)
                .filter(ca ->
                        new KeyPairs(host.facts()).flaw(key.privatePath(), ca).isEmpty())
                .map(ca -> new Holding(host, key, Certificates.pem(ca), whole));
    }

    private static Optional<Holding> serviceAccountKey(Host host, SharedKey key) {
        KeyPairs keys = new KeyPairs(host.facts());
        if (keys.flaw(key.privatePath()).isPresent()) {
            return Optional.empty();
        }
        String present = host.facts().text(key.publicPath()).orElse("");
        Optional<String> own = keys.publicHalf(key.privatePath());
        if (own.map(bodies(present)::contains).orElse(!present.isBlank())) {
            return Optional.of(new Holding(host, key, present, true));
        }
        return own.map(body -> body.replaceAll("(.{1,64})", "$1\n"))
                .map(body -> "-----BEGIN PUBLIC KEY-----\n" + body + "-----END PUBLIC KEY-----\n")
                .map(text -> new Holding(host, key, text, false));
    }

    private static Set<String> bodies(String pem) {
        return Stream.of(pem.split("-----[A-Z ]+-----", -1))
                .map(body -> body.replaceAll("\\s", ""))
                .filter(body -> !body.isEmpty())
                .collect(Collectors.toSet());
    }
}
