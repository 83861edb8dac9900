package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.StaticPod;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Certificates that have expired, or soon will, by their own host's clock. */
final class CertificateCheck implements Check {
    private static final Duration SOON = Duration.ofDays(30);

    /** Who can make a new one. */
    private enum Issuer {
        KUBEADM,
        KUBELET,
        NOBODY
    }

    private record Held(String path, X509Certificate certificate) {
        Instant end() {
            return certificate.getNotAfter().toInstant();
        }

        Issuer issuer() {
            if (certificate.getBasicConstraints() >= 0) {
                return Issuer.NOBODY;
            }
            return path.equals(Layout.KUBELET_CONF) ? Issuer.KUBELET : Issuer.KUBEADM;
        }

        /** A kubelet renews its own by the time that nine tenths of its life are over, however short that is. */
        Duration notice() {
            Duration life = Duration.between(certificate.getNotBefore().toInstant(), end());
            return issuer() == Issuer.KUBELET ? Collections.min(List.of(SOON, life.dividedBy(10))) : SOON;
        }
    }

    @Override
    public void examine(Examination seen, Casebook casebook) {
        for (Host host : seen.members()) {
            Instant now = host.facts().system().now();
            List<Held> ending = held(host.facts())
                    .filter(held -> held.end().isBefore(now.plus(held.notice())))
                    .toList();
            for (boolean expired : List.of(true, false)) {
                ending.stream()
                        .filter(held -> held.end().isBefore(now) == expired)
                        .collect(Collectors.groupingBy(Held::issuer, TreeMap::new, Collectors.toList()))
                        .forEach((issuer, group) -> add(casebook, host, issuer, expired, group));
            }
        }
    }

    private static Stream<Held> held(HostFacts host) {
        return Certificates.held(host).entrySet().stream().map(held -> new Held(held.getKey(), held.getValue()));
    }

    private static void add(Casebook casebook, Host host, Issuer issuer, boolean expired, List<Held> group) {
        boolean one = group.size() == 1;
        String subject = switch (issuer) {
            case KUBEADM -> one ? "A certificate" : group.size() + " certificates";
            case KUBELET -> "The kubelet's client certificate";
            case NOBODY -> one ? "A CA's certificate" : group.size() + " CAs' certificates";
        };
        String verb = expired ? (one ? "has" : "have") + " expired" : "will expire within " + SOON.toDays() + " days";
        Casebook.Entry entry =
                casebook.add("certificate", host.target(), subject + " " + verb + ".", fix(issuer, expired));
        for (Held held : group) {
            entry.evidence(held.path() + (expired ? " ended at " : " ends at ") + held.end());
            if (expired) {
                users(host, held.path()).forEach(entry::breaks);
            }
        }
    }

    private static String fix(Issuer issuer, boolean expired) {
        return switch (issuer) {
            case KUBEADM ->
                expired
                        ? "Run trueup apply, which issues new certificates and restarts what reads them."
                        : "Run kubeadm certs renew all on the host, and then trueup apply, which restarts what reads them.";
            case KUBELET ->
                expired
                        ? "Run trueup apply, which gets the kubelet a new one."
                        : "The kubelet should have renewed it by now; see journalctl -u kubelet and kubectl get csr.";
            case NOBODY ->
                "Issue the CA's certificate again with the same key, put it on every host that has the old one, and"
                        + " run trueup apply. trueup does not do that for you.";
        };
    }

    private static List<Piece> users(Host host, String path) {
        List<Piece> users = new ArrayList<>(List.of(Piece.component("certificates", host.name())));
        StaticPod.ALL.stream()
                .filter(pod -> StaticPod.inputs(pod.arguments(host.facts())).contains(path))
                .forEach(pod -> users.add(Piece.component(pod.name(), host.name())));
        if (path.equals(Layout.KUBELET_CONF) || path.equals(Layout.CA)) {
            users.add(Piece.uplink(host.name()));
            users.add(Piece.component("kubelet", host.name()));
        }
        if (path.equals(Layout.ADMIN_CONF) || path.equals(Layout.SUPER_ADMIN_CONF)) {
            users.add(Piece.API);
        }
        return users;
    }
}
