package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.pki.Inventory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Certificates that have expired, or soon will, by their own host's clock. */
final class CertificateCheck implements Check {
    private enum Kind {
        OURS,
        KUBELET_CLIENT,
        KUBELET_SERVING,
        AUTHORITY,
        FOREIGN;

        static Kind of(Inventory.Entry held) {
            if (Certificates.isAuthority(held.certificate())) {
                return AUTHORITY;
            }
            return switch (held.renewer()) {
                case TRUEUP -> OURS;
                case KUBELET -> held.path().equals(Layout.KUBELET_CONF) ? KUBELET_CLIENT : KUBELET_SERVING;
                case USER, NOBODY -> FOREIGN;
            };
        }
    }

    @Override
    public void examine(Examination seen, Casebook casebook) {
        Inventory inventory = new Inventory(seen.spec(), seen.facts());
        for (Host host : seen.members()) {
            List<Inventory.Entry> ending = inventory.of(host).stream()
                    .filter(held -> held.isDue() && held.renewer() != Inventory.Renewer.NOBODY)
                    .toList();
            for (boolean expired : List.of(true, false)) {
                ending.stream()
                        .filter(held -> held.hasExpired() == expired)
                        .collect(Collectors.groupingBy(Kind::of, TreeMap::new, Collectors.toList()))
                        .forEach((kind, group) -> add(casebook, host, kind, expired, group));
            }
        }
    }

    private static void add(Casebook casebook, Host host, Kind kind, boolean expired, List<Inventory.Entry> group) {
        boolean one = group.size() == 1;
        String subject = switch (kind) {
            case OURS, FOREIGN -> one ? "A certificate" : group.size() + " certificates";
            case KUBELET_CLIENT -> "The kubelet's client certificate";
            case KUBELET_SERVING -> "The kubelet's serving certificate";
            case AUTHORITY -> one ? "A CA's certificate" : group.size() + " CAs' certificates";
        };
        long days = Math.ceilDiv(
                group.getFirst().window().toSeconds(), Duration.ofDays(1).toSeconds());
        String verb = expired
                ? (one ? "has" : "have") + " expired"
                : "will expire within " + (days == 1 ? "a day" : days + " days");
        Casebook.Entry entry =
                casebook.add("certificate", host.target(), subject + " " + verb + ".", fix(kind, expired));
        for (Inventory.Entry held : group) {
            entry.evidence(held.path() + (expired ? " ended at " : " ends at ") + held.end());
            if (expired) {
                users(host, held.path()).forEach(entry::breaks);
            }
        }
    }

    private static String fix(Kind kind, boolean expired) {
        return switch (kind) {
            case OURS -> "Run trueup apply, which issues new certificates and restarts what reads them.";
            case KUBELET_CLIENT ->
                expired
                        ? "Run trueup apply, which gets the kubelet a new one."
                        : "The kubelet should have renewed it by now. Run trueup apply, which has it ask again.";
            case KUBELET_SERVING ->
                "Approve the kubelet's request for a new one; with certificates.kubeletServing, trueup apply does.";
            case AUTHORITY ->
                "Issue the CA's certificate again with the same key, put it on every host that has the old one, and"
                        + " run trueup apply. trueup does not do that for you.";
            case FOREIGN -> "Whoever put it there must replace it; trueup cannot.";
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
