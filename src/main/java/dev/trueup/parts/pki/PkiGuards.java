package dev.trueup.parts.pki;

import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Membership;
import dev.trueup.spec.HostSpec;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Refuses whatever would give the cluster a second CA or key, or mix it with another cluster. */
final class PkiGuards {
    private final Situation situation;
    private final Keyring keyring;
    private final Findings findings;

    PkiGuards(Situation situation, Keyring keyring, Findings findings) {
        this.situation = situation;
        this.keyring = keyring;
        this.findings = findings;
    }

    /** Says whether the keys that nobody has, if any, may be created. */
    boolean check() {
        situation.hosts().forEach(this::refuseStranger);
        SharedKey.of(situation.spec()).forEach(this::refuseDisagreement);
        SharedKey.of(situation.spec()).forEach(this::watchExpiry);
        List<SharedKey> absent = keyring.absent();
        return absent.isEmpty()
                || !(refuseUnasked(absent)
                        || (absent.contains(SharedKey.CLUSTER_CA) && refuseNewClusterCa())
                        || (absent.contains(SharedKey.ETCD_CA) && refuseNewEtcdCa()));
    }

    private void refuseStranger(Host host) {
        Host reference = keyring.source(SharedKey.CLUSTER_CA).map(Holding::host).orElse(situation.controlPlane());
        Optional<String> other = Membership.otherCluster(situation.spec(), host.facts());
        if (other.isPresent()) {
            findings.refuse(
                    host.target(),
                    "belongs to another cluster, named " + other.get() + "; a cluster cannot be renamed");
        } else if (Membership.differ(host.facts(), reference.facts())) {
            findings.refuse(
                    host.target(),
                    "belongs to another cluster: its CA differs from that of %s; to take it over, run trueup reset --limit %s"
                            .formatted(reference.name(), host.name()));
        } else {
            refuseOtherThanFiles(host);
        }
    }

    private void refuseOtherThanFiles(Host host) {
        Optional<X509Certificate> wanted =
                keyring.inFile(SharedKey.CLUSTER_CA).flatMap(ca -> Certificates.parse(ca.certificate()));
        Optional<X509Certificate> present = Membership.authority(host.facts());
        if (wanted.isEmpty() || present.isEmpty() || wanted.equals(present)) {
            return;
        }
        findings.refuse(
                host.target(),
                Certificates.sameAuthority(wanted.get(), present.get())
                        ? "has another certificate for the key of certificates.ca; trueup does not replace a CA's"
                                + " certificate, so put it at " + Layout.CA + " yourself"
                        : "trusts another CA than certificates.ca, and a cluster's CA cannot be changed; take"
                                + " certificates.ca out of the file, or run trueup reset");
    }

    private void refuseDisagreement(SharedKey key) {
        if (key == SharedKey.CLUSTER_CA) {
            return;
        }
        keyring.source(key)
                .ifPresent(source -> keyring.holdings(key).stream()
                        .filter(other -> Collections.disjoint(other.publicKeys(), source.publicKeys()))
                        .forEach(other -> findings.refuse(
                                other.host().target(),
                                "has another %s than %s; move the wrong one away, and apply gives that host the right one"
                                        .formatted(
                                                key.privatePath(), source.host().name()))));
    }

    private void watchExpiry(SharedKey key) {
        Instant now = situation.controlPlane().facts().system().now();
        keyring.certificate(key).map(Certificates::end).ifPresent(end -> {
            String advice = "; trueup does not renew CAs, see docs/certificates.md";
            if (!end.isAfter(now)) {
                findings.refuse(Target.CLUSTER, "the CA " + key.publicPath() + " expired at " + end + advice);
            } else if (end.isBefore(now.plus(situation.spec().certificates().renewBefore()))) {
                findings.notice(Target.CLUSTER, "the CA " + key.publicPath() + " ends at " + end + advice);
            }
        });
    }

    private boolean refuseUnasked(List<SharedKey> absent) {
        List<String> silent =
                situation.silentKeepers().stream().map(HostSpec::name).toList();
        if (!silent.isEmpty()) {
            findings.refuse(
                    Target.CLUSTER,
                    "no host that answers holds %s, and none is created while %s cannot be asked"
                            .formatted(absent.getFirst().privatePath(), String.join(", ", silent)));
        }
        return !silent.isEmpty();
    }

    private boolean refuseNewClusterCa() {
        Host founder = situation.controlPlane();
        boolean hasData =
                keyring.keepers().stream().anyMatch(host -> host.facts().has(Layout.ETCD_MEMBER));
        List<Host> orphans = situation.hosts().stream()
                .filter(host -> !hasData && !keyring.isFounder(host))
                .filter(host -> Membership.authority(host.facts()).isPresent())
                .toList();
        orphans.forEach(host -> findings.refuse(
                host.target(),
                "belongs to another cluster, or to one whose CA %s has lost, so no CA is created; restore %1$s, or run trueup reset --limit %s"
                        .formatted(founder.name(), host.name())));
        boolean lost = orphans.isEmpty() && (hasData || situation.isBorn());
        if (lost) {
            findings.refuse(
                    founder.target(),
                    "the cluster has data, but no host has a usable " + Layout.CA + " and ca.key; a new CA would lock"
                            + " every node out, so restore both from a backup");
        }
        return lost || !orphans.isEmpty();
    }

    /** Members trust one CA at a time, so the first to restart would be cut off from the others. */
    private boolean refuseNewEtcdCa() {
        boolean shared = situation.isBorn() && situation.spec().etcdMembers().size() > 1;
        if (shared) {
            findings.refuse(
                    Target.CLUSTER,
                    "no host has a usable " + SharedKey.ETCD_CA.publicPath() + " and ca.key; a new CA would cost etcd"
                            + " its quorum, so put both on one member from a backup");
        }
        return shared;
    }
}
