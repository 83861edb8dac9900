package dev.trueup.parts.pki;

import java.util.List;

/**
 * A CA of kubeadm's, and the certificates that it signs; all by their file names under the PKI folder.
 */
record Authority(String name, List<String> leaves) {
    static final Authority CLUSTER = new Authority("ca", List.of("apiserver", "apiserver-kubelet-client"));

    static final List<Authority> ALL = List.of(
            CLUSTER,
            new Authority("front-proxy-ca", List.of("front-proxy-client")),
            new Authority(
                    "etcd/ca",
                    List.of("etcd/server", "etcd/peer", "etcd/healthcheck-client", "apiserver-etcd-client")));
}
