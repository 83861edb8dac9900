package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.spec.ClusterSpec;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which cluster a host belongs to, judged by the credentials on it. */
public final class Membership {
    /** Where kubeadm keeps what the cluster was last told. */
    public static final ObjectRef KUBEADM_CONFIG = ObjectRef.system("ConfigMap", "kubeadm-config");

    private Membership() {}

    /** The files that the other methods read. */
    public static void watch(Watchlist watchlist) {
        watchlist
                .read(Layout.CA, Layout.CONFIG + "/*.conf", Layout.KUBELET_CLIENT_PEM)
                .stat(Layout.ETCD_MEMBER);
    }

    /** The cluster CA that a host knows, from ca.crt or else from any kubeconfig. */
    public static Optional<X509Certificate> authority(HostFacts host) {
        return Certificates.at(host, Layout.CA)
                .or(() -> kubeconfigs(host)
                        .flatMap(config -> config.authority().stream())
                        .findFirst());
    }

    /** The host's kubeconfigs, the administrator's first. */
    public static Stream<Kubeconfig> kubeconfigs(HostFacts host) {
        return host.filesUnder(Layout.CONFIG).stream()
                .filter(path -> path.endsWith(".conf"))
                .flatMap(path -> Kubeconfig.at(host, path).stream());
    }

    /** Why a host's kubelet could not log in to the cluster; empty for a member. */
    public static Optional<String> kubeletFlaw(Situation situation, Host host) {
        return authority(situation.controlPlane().facts())
                .map(ca -> Kubeconfig.flaw(host.facts(), Layout.KUBELET_CONF, ca))
                .orElse(Optional.of(Layout.KUBELET_CONF + " is missing"));
    }

    /** The servers that a worker may name: the endpoint, and a lone control plane unless the file names another. */
    public static Set<String> endpoints(Situation situation) {
        ClusterSpec spec = situation.spec();
        String endpoint = situation.facts().endpoint();
        return spec.controlPlanes().size() > 1 || spec.endpoint().isNamed()
                ? Set.of(endpoint)
                : Set.copyOf(
                        List.of(endpoint, Endpoint.at(situation.controlPlane().address())));
    }

    /** The host:port that kubeadm was last told. */
    public static Optional<String> storedEndpoint(Fact<ApiFacts> api) {
        return api.known()
                .flatMap(known -> known.data(KUBEADM_CONFIG, "ClusterConfiguration"))
                .flatMap(text -> Yaml.read(text).path("controlPlaneEndpoint").stringValueOpt())
                .filter(endpoint -> !endpoint.isEmpty())
                .map(endpoint -> endpoint.contains(":") ? endpoint : endpoint + ":" + Layout.API_PORT);
    }

    /** Whether the host has never had a kubelet with credentials. */
    public static boolean isNewcomer(Host host) {
        return !host.facts().has(Layout.KUBELET_CONF) && !host.facts().has(Layout.KUBELET_CLIENT_PEM);
    }

    /** Whether the host's kubelet has at some time been let in by an API server, which therefore held data. */
    public static boolean hasSeenApi(Host host) {
        return Kubeconfig.at(host.facts(), Layout.KUBELET_CONF)
                .filter(config -> !config.embedsClient())
                .isPresent();
    }

    /** The name of another trueup cluster whose endpoint is in the host's certificate or kubeconfigs. */
    public static Optional<String> otherCluster(ClusterSpec spec, HostFacts host) {
        return Stream.concat(
                        apiServerNames(host).stream(),
                        kubeconfigs(host).map(config -> Endpoint.host(config.endpoint())))
                .flatMap(name -> Endpoint.clusterOf(name).stream())
                .filter(name -> !name.equals(spec.name()))
                .findFirst();
    }

    public static Set<String> apiServerNames(HostFacts host) {
        return Certificates.at(host, Layout.certificate("apiserver"))
                .map(Certificates::names)
                .orElse(Set.of());
    }

    /** Whether two hosts both know a CA, and not the same one. */
    public static boolean differ(HostFacts one, HostFacts other) {
        return authority(one)
                .flatMap(ca -> authority(other).map(theirs -> !Certificates.sameAuthority(ca, theirs)))
                .orElse(false);
    }
}
