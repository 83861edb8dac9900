package dev.trueup.parts.pki;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Kubeconfig;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out which files of one host's PKI must be fetched, put back or issued. */
final class PkiRepair {
    final List<String> reasons = new ArrayList<>();

    /** Files that kubeadm is to make. */
    final Set<String> issue = new LinkedHashSet<>();

    /** Public files that can be put back as they were. */
    final Map<String, String> restore = new LinkedHashMap<>();

    /** Keys that come from another host, or from the file. */
    final List<SharedKey> fetch = new ArrayList<>();

    /** Keys that others have relied on, and that give way to new ones. */
    final List<String> lostKeys = new ArrayList<>();

    private final Situation situation;
    private final Keyring keyring;
    private final Renewal renewal;
    private final Host host;
    private final HostFacts facts;
    private int renewals;

    PkiRepair(Situation situation, Keyring keyring, Renewal renewal, Host host) {
        this.situation = situation.on(host);
        this.keyring = keyring;
        this.renewal = renewal;
        this.host = host;
        this.facts = host.facts();
        for (SharedKey key : SharedKey.on(situation.spec(), host.spec())) {
            examineKey(key);
            key.leaves(situation.spec(), host.spec()).forEach(leaf -> examineLeaf(key, leaf));
        }
        if (host.isControlPlane()) {
            Certificates.KUBECONFIGS.forEach(this::examineKubeconfig);
        }
    }

    boolean onlyRenews() {
        return renewals == reasons.size();
    }

    /** All files that are written. */
    Set<String> written() {
        Set<String> paths = new HashSet<>(issue);
        paths.addAll(restore.keySet());
        fetch.forEach(key -> paths.addAll(key.files()));
        return paths;
    }

    private void examineKey(SharedKey key) {
        Optional<Holding> own = keyring.holding(host, key);
        if (own.isPresent()) {
            if (!own.get().isWhole()) {
                reasons.add(key.publicPath() + " is missing or damaged, and can be put back");
                restore.put(key.publicPath(), own.get().publicText());
            }
            return;
        }
        reasons.add(key.publicPath() + " or its key is missing or damaged");
        boolean absent = keyring.absent().contains(key);
        if (absent && keyring.isFounder(host)) {
            issue.addAll(key.files());
        } else {
            fetch.add(key);
        }
        Optional<Holding> source = keyring.source(key);
        source.filter(other -> !other.isWhole()).ifPresent(other -> restore.put(key.publicPath(), other.publicText()));
        if (absent || source.filter(other -> other.displaces(facts)).isPresent()) {
            lostKeys.add(key.privatePath());
        }
    }

    private void examineLeaf(SharedKey signer, String leaf) {
        String path = Layout.certificate(leaf);
        Optional<X509Certificate> ca = keyring.certificate(signer);
        boolean due = ca.isEmpty()
                || note(leafFlaw(leaf, ca.get()))
                || noteRenewal(path, Certificates.at(facts, path).orElseThrow());
        if (due) {
            issue.addAll(List.of(path, Layout.key(leaf)));
        }
    }

    private Optional<String> leafFlaw(String leaf, X509Certificate ca) {
        String path = Layout.certificate(leaf);
        Optional<X509Certificate> found = Certificates.at(facts, path);
        if (found.isEmpty()) {
            return Optional.of(path + (facts.has(path) ? " is damaged" : " is missing"));
        }
        return new LeafNames(situation, host)
                .flaw(leaf, found.get())
                .or(() -> Certificates.flaw(found.get(), ca, facts.system().now()))
                .map(flaw -> path + " " + flaw)
                .or(() -> new KeyPairs(facts).flaw(Layout.key(leaf), found.get()));
    }

    private void examineKubeconfig(String path) {
        Optional<X509Certificate> ca = keyring.certificate(SharedKey.CLUSTER_CA);
        boolean kubelets = path.equals(Layout.KUBELET_CONF);
        boolean due = ca.isEmpty()
                || note(Kubeconfig.flaw(facts, path, ca.get()))
                || (!kubelets
                        && noteRenewal(
                                path,
                                Kubeconfig.at(facts, path)
                                        .flatMap(Kubeconfig::client)
                                        .orElseThrow()));
        if (due) {
            issue.add(path);
        }
    }

    private boolean noteRenewal(String path, X509Certificate certificate) {
        boolean due = note(renewal.reason(facts, path, certificate).map(reason -> path + " " + reason));
        renewals += due ? 1 : 0;
        return due;
    }

    private boolean note(Optional<String> reason) {
        reason.ifPresent(reasons::add);
        return reason.isPresent();
    }
}
