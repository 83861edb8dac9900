package dev.trueup.kubeadm;

import java.util.List;
import java.util.Map;

/**
 * What kubeadm's configuration needs beside the file, and only the cluster can tell.
 *
 * @param endpoint the API's host:port
 * @param proxy the proxy's variables
 * @param encrypts the API server needs trueup's keys, which it does until the last object is decrypted
 * @param etcdServers the URLs of trueup's members; none where each API server has its own, or etcd is external
 */
public record Circumstances(
        NodeIdentity node, String endpoint, Map<String, String> proxy, boolean encrypts, List<String> etcdServers) {}
