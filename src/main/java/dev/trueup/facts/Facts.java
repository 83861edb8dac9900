package dev.trueup.facts;

import java.util.Map;

/**
 * One observation of a cluster.
 *
 * @param hosts those that answered, by their name in the file
 * @param silent those that did not
 * @param api absent only when no host has ever held this cluster's data
 * @param rendered what kubeadm makes of the file, by the host on which it was asked
 * @param endpoint the API's host:port as the nodes know it
 * @param lead the control-plane host that is best placed to speak for the cluster
 */
public record Facts(
        Map<String, HostFacts> hosts,
        Map<String, Silence> silent,
        Fact<ApiFacts> api,
        Map<String, Fact<Rendered>> rendered,
        String endpoint,
        String lead) {

    /**
     * Why a host gave no facts.
     *
     * @param unreachable the network failed, as opposed to a login or sudo that will fail again
     */
    public record Silence(String reason, boolean unreachable) {}
}
