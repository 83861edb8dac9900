package dev.trueup.parts.pki;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Facts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.spec.ClusterSpec;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every certificate that the cluster's hosts hold, and who renews it. */
public final class Inventory {
    static final String SELF_SIGNED = "/var/lib/kubelet/pki/kubelet.crt";

    /** Who makes the next one. */
    public enum Renewer {
        TRUEUP,
        /** And trueup, if the kubelet has not done it in time. */
        KUBELET,
        USER,
        /** It is self-signed, so no client checks its dates. */
        NOBODY
    }

    /**
     * One certificate on one host.
     *
     * @param window how long before its end it is due
     * @param port where the host serves it
     */
    public record Entry(
            Host host,
            String path,
            X509Certificate certificate,
            Renewer renewer,
            Duration window,
            Optional<String> port) {
        public Instant end() {
            return Certificates.end(certificate);
        }

        public boolean hasExpired() {
            return !end().isAfter(host.facts().system().now());
        }

        public boolean isDue() {
            return end().isBefore(host.facts().system().now().plus(window));
        }
    }

    private static final Map<String, String> PORTS = Map.of(
            Layout.certificate("apiserver"),
            Integer.toString(Layout.API_PORT),
            Layout.certificate("etcd/server"),
            "2379",
            Layout.certificate("etcd/peer"),
            "2380");

    private final ClusterSpec spec;
    private final Optional<Keyring> keyring;

    public Inventory(ClusterSpec spec, Facts facts) {
        this.spec = spec;
        this.keyring = Situation.of(spec, facts).map(Keyring::new);
    }

    public List<Entry> of(Host host) {
        List<Entry> entries = new ArrayList<>();
        Set<String> own = Copies.ownPaths(spec, host.spec());
        Certificates.held(host.facts()).forEach((path, certificate) -> {
            Renewer renewer =
                    own.contains(path) || isRenewedCopy(host, path, certificate) ? Renewer.TRUEUP : Renewer.USER;
            Optional<String> port = Optional.ofNullable(PORTS.get(path)).filter(_ -> own.contains(path));
            entries.add(
                    entry(host, path, certificate, path.equals(Layout.KUBELET_CONF) ? Renewer.KUBELET : renewer, port));
        });
        boolean signed = ServingCertificatesPart.asksForSigned(spec, host.spec());
        String serving = signed ? ServingCertificatesPart.STORE : SELF_SIGNED;
        // The kubelet of a host that is no Node serves nothing.
        Optional<String> port = Optional.of(ServingCertificatesPart.kubeletPort(spec, host.spec()))
                .filter(_ -> host.spec().isNode());
        Certificates.at(host.facts(), serving)
                .ifPresent(certificate -> entries.add(
                        entry(host, serving, certificate, signed ? Renewer.KUBELET : Renewer.NOBODY, port)));
        return entries;
    }

    private boolean isRenewedCopy(Host host, String path, X509Certificate certificate) {
        return !Certificates.isAuthority(certificate)
                && keyring.flatMap(keys -> keys.signerOf(certificate)
                                .filter(signer -> Copies.canRenew(keys, host.facts(), path, signer)))
                        .isPresent();
    }

    private Entry entry(Host host, String path, X509Certificate certificate, Renewer renewer, Optional<String> port) {
        Duration window = switch (renewer) {
            case TRUEUP -> spec.certificates().renewalWindow();
            case KUBELET -> Renewal.kubeletWindow(certificate, spec.certificates());
            case USER, NOBODY -> spec.certificates().renewBefore();
        };
        return new Entry(host, path, certificate, renewer, window, port);
    }
}
