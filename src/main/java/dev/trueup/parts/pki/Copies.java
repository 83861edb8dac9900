package dev.trueup.parts.pki;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.spec.CertificatesSpec;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Certificates of the cluster's CAs that somebody else has put under /etc/kubernetes, such as the one with which a pod
 * network logs in to etcd.
 */
record Copies(Situation situation, Keyring keyring, Renewal renewal, Host host) {
    void plan(Findings findings) {
        Set<String> own = ownPaths(situation.spec(), host.spec());
        Certificates.held(host.facts()).forEach((path, certificate) -> {
            if (!own.contains(path) && !Certificates.isAuthority(certificate)) {
                keyring.signerOf(certificate).ifPresent(signer -> plan(path, certificate, signer, findings));
            }
        });
    }

    /** The certificates and kubeconfigs that kubeadm makes for a host. */
    static Set<String> ownPaths(ClusterSpec spec, HostSpec host) {
        Set<String> paths =
                new HashSet<>(host.isControlPlane() ? Certificates.KUBECONFIGS : List.of(Layout.KUBELET_CONF));
        SharedKey.on(spec, host)
                .forEach(key -> key.leaves(spec, host).forEach(leaf -> paths.add(Layout.certificate(leaf))));
        return paths;
    }

    /** Only etcd's clients are signed again: what the other CAs sign are the logins of people and their programs. */
    static boolean canRenew(Keyring keyring, HostFacts host, String path, SharedKey signer) {
        return signer == SharedKey.ETCD_CA
                && Certificates.isAlone(host, path)
                && signingHost(keyring).isPresent();
    }

    private static Optional<Holding> signingHost(Keyring keyring) {
        return keyring.holdings(SharedKey.ETCD_CA).stream()
                .filter(holding -> holding.host().facts().program("openssl").isPresent())
                .findFirst();
    }

    private void plan(String path, X509Certificate certificate, SharedKey signer, Findings findings) {
        HostFacts facts = host.facts();
        CertificatesSpec spec = situation.spec().certificates();
        Optional<String> reason = renewal.reason(facts, path, certificate, spec.renewalWindow());
        if (reason.isEmpty()) {
            return;
        }
        Instant end = Certificates.end(certificate);
        boolean expired = !end.isAfter(facts.system().now());
        String state = path + (expired ? " expired at " : " ends at ") + end;
        if (!canRenew(keyring, facts, path, signer)) {
            findings.notice(
                    host.target(),
                    state + ", and trueup cannot renew it; whoever put it there must have " + signer.publicPath()
                            + " sign a new one");
        } else if (expired && !renewal.requested()) {
            // Expiry is the only way in which a certificate is revoked, so it is not undone in passing.
            findings.notice(
                    host.target(),
                    state + "; if it is still needed, run trueup certs renew --limit " + host.name()
                            + ", and otherwise remove it");
        } else {
            Holding ca = signingHost(keyring).orElseThrow();
            findings.change(Change.on(host.target(), "renew " + path)
                    .because(expired ? state : path + " " + reason.get())
                    .because("it keeps its key; restart whatever reads it only once")
                    .then(new SignAgain(ca, host, path, certificate, spec.lifetime())));
        }
    }
}
