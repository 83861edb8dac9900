package dev.trueup.parts.pki;

import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;
import java.util.stream.Stream;

/** A key that is the same on every host that has it. Names are those of the files under the PKI folder. */
enum SharedKey {
    CLUSTER_CA("ca", List.of("apiserver", "apiserver-kubelet-client"), List.of()),
    FRONT_PROXY_CA("front-proxy-ca", List.of("front-proxy-client"), List.of()),
    ETCD_CA(
            "etcd/ca",
            List.of("apiserver-etcd-client"),
            List.of("etcd/server", "etcd/peer", "etcd/healthcheck-client")),
    SERVICE_ACCOUNTS("sa", List.of(), List.of());

    private final String pair;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> controlPlaneLeaves;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> memberLeaves;

    SharedKey(String pair, List<String> controlPlaneLeaves, List<String> memberLeaves) {
        this.pair = pair;
        this.controlPlaneLeaves = controlPlaneLeaves;
        this.memberLeaves = memberLeaves;
    }

    /** All, except that an external etcd's CA is none of trueup's business. */
    static List<SharedKey> of(ClusterSpec spec) {
        return Stream.of(values())
                .filter(key -> key != ETCD_CA || !spec.etcdMembers().isEmpty())
                .toList();
    }

    static List<SharedKey> on(ClusterSpec spec, HostSpec host) {
        return of(spec).stream()
                .filter(key -> host.isControlPlane() || (key == ETCD_CA && spec.isEtcdMember(host)))
                .toList();
    }

    /** The certificates that it signs for a host. */
    List<String> leaves(ClusterSpec spec, HostSpec host) {
        return Stream.concat(
                        host.isControlPlane() ? controlPlaneLeaves.stream() : Stream.empty(),
                        spec.isEtcdMember(host) ? memberLeaves.stream() : Stream.empty())
                .toList();
    }

    boolean isAuthority() {
        return this != SERVICE_ACCOUNTS;
    }

    String pair() {
        return pair;
    }

    String publicPath() {
        return isAuthority() ? Layout.certificate(pair) : Layout.PKI + "/sa.pub";
    }

    String privatePath() {
        return Layout.key(pair);
    }

    List<String> files() {
        return List.of(publicPath(), privatePath());
    }
}
