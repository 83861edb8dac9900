package dev.trueup.parts.pki;

import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.parts.Membership;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out which files of a control-plane host's PKI must be made again. kubeadm keeps any that exist. */
final class PkiRepair {
    private static final String SA_KEY = Layout.key("sa");
    private static final String SA_PUBLIC = Layout.PKI + "/sa.pub";

    final List<String> reasons = new ArrayList<>();

    /** Files to move out of kubeadm's way. */
    final Set<String> discard = new LinkedHashSet<>();

    /** Public files that can be put back as they were. */
    final Map<String, String> restore = new LinkedHashMap<>();

    /** Keys that others have relied on and that are gone for good. */
    final List<String> lostKeys = new ArrayList<>();

    private final Situation situation;
    private final HostFacts host;
    private final KeyPairs keys;

    PkiRepair(Situation situation) {
        this.situation = situation;
        this.host = situation.controlPlane().facts();
        this.keys = new KeyPairs(host);
        Authority.ALL.forEach(this::examine);
        examineServiceAccountKey();
        examineKubeconfigs();
    }

    /** Whether a usable cluster CA is there, or can be pieced together. */
    boolean canSign() {
        return certificate(Authority.CLUSTER).isPresent();
    }

    private Optional<X509Certificate> certificate(Authority authority) {
        Optional<X509Certificate> found = authority.equals(Authority.CLUSTER)
                ? Membership.authority(host)
                : Certificates.at(host, Layout.certificate(authority.name()));
        return found.filter(ca -> keys.flaw(Layout.key(authority.name()), ca).isEmpty());
    }

    private void examine(Authority authority) {
        String path = Layout.certificate(authority.name());
        Optional<X509Certificate> ca = certificate(authority);
        if (ca.isEmpty()) {
            reasons.add("the CA " + path + " or its key is missing or damaged");
            lostKeys.add(path);
            discardPair(authority.name());
            authority.leaves().forEach(this::discardPair);
            return;
        }
        if (Certificates.at(host, path).isEmpty()) {
            reasons.add(path + " is missing or damaged; the kubeconfigs hold a copy");
            restore.put(path, Certificates.pem(ca.get()));
        }
        for (String leaf : authority.leaves()) {
            leafFlaw(leaf, ca.get()).ifPresent(flaw -> {
                reasons.add(flaw);
                discardPair(leaf);
            });
        }
    }

    private Optional<String> leafFlaw(String leaf, X509Certificate ca) {
        String path = Layout.certificate(leaf);
        Optional<X509Certificate> found = Certificates.at(host, path);
        if (found.isEmpty()) {
            return Optional.of(path + (host.has(path) ? " is damaged" : " is missing"));
        }
        List<String> unnamed = requiredNames(leaf).stream()
                .filter(name -> !Certificates.names(found.get()).contains(name))
                .toList();
        if (!unnamed.isEmpty()) {
            return Optional.of(path + " is not valid for " + String.join(", ", unnamed));
        }
        List<String> unwanted = leaf.equals("apiserver") ? unwantedNames(found.get()) : List.of();
        if (!unwanted.isEmpty()) {
            return Optional.of(path + " is also valid for " + String.join(", ", unwanted)
                    + ", which apiServer.sans does not list");
        }
        return Certificates.flaw(found.get(), ca, host.system().now())
                .map(flaw -> path + " " + flaw)
                .or(() -> keys.flaw(Layout.key(leaf), found.get()));
    }

    private List<String> unwantedNames(X509Certificate certificate) {
        Set<String> wanted = new HashSet<>(requiredNames("apiserver"));
        wanted.addAll(List.of(
                situation.controlPlane().name(),
                "kubernetes.default",
                "kubernetes.default.svc",
                "kubernetes.default.svc." + situation.spec().network().domain()));
        return Certificates.names(certificate).stream()
                .filter(name -> !wanted.contains(name))
                .sorted()
                .toList();
    }

    private List<String> requiredNames(String leaf) {
        return switch (leaf) {
            case "apiserver" ->
                Stream.concat(
                                Stream.of(
                                        Endpoint.host(situation.facts().endpoint()),
                                        host.address(),
                                        situation.spec().network().apiServiceAddress(),
                                        "kubernetes"),
                                situation.spec().apiServer().sans().stream())
                        .toList();
            case "etcd/server", "etcd/peer" -> List.of(host.address());
            default -> List.of();
        };
    }

    private void examineServiceAccountKey() {
        Optional<String> flaw = keys.flaw(SA_KEY);
        Optional<String> publicHalf = keys.publicHalf(SA_KEY);
        // sa.pub may list several keys while one is being rotated.
        String present = host.text(SA_PUBLIC).orElse("").replaceAll("\\s", "");
        if (flaw.isEmpty() && publicHalf.map(present::contains).orElse(!present.isEmpty())) {
            return;
        }
        reasons.add(flaw.orElse(SA_PUBLIC + " is missing or does not belong to its key"));
        if (flaw.isEmpty() && publicHalf.isPresent()) {
            String body = publicHalf.get().replaceAll("(.{1,64})", "$1\n");
            restore.put(SA_PUBLIC, "-----BEGIN PUBLIC KEY-----\n" + body + "-----END PUBLIC KEY-----\n");
        } else {
            lostKeys.add(SA_KEY);
            discard.addAll(List.of(SA_KEY, SA_PUBLIC));
        }
    }

    private void examineKubeconfigs() {
        Optional<X509Certificate> ca = certificate(Authority.CLUSTER);
        for (String path : PkiPart.KUBECONFIGS) {
            Optional<String> flaw = ca.map(found -> Kubeconfig.flaw(host, path, found))
                    .orElse(Optional.of(path + " needs the CA"));
            if (flaw.isPresent()) {
                reasons.add(flaw.get());
                discard.add(path);
                if (path.equals(Layout.KUBELET_CONF)) {
                    // The kubelet prefers its rotated certificate, however bad, to the one in a new kubeconfig.
                    discard.add(Layout.KUBELET_CLIENT_PEM);
                }
            }
        }
    }

    private void discardPair(String name) {
        discard.addAll(List.of(Layout.certificate(name), Layout.key(name)));
    }
}
