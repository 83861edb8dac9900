package dev.trueup.parts;

import dev.trueup.engine.Host;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.spec.Names;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * One entry of etcd's list of members.
 *
 * @param id in decimal
 * @param name empty until it has first started
 * @param up it answers the member that gave the list
 */
public record EtcdMember(String id, String name, String peerUrl, boolean learner, boolean up) {

    /** From the client API's list or from the peers', which spells the ID in lower case. */
    static EtcdMember parse(JsonNode entry, List<String> answering) {
        String id = entry.path(entry.has("ID") ? "ID" : "id").asString("");
        return new EtcdMember(
                id,
                entry.path("name").asString(""),
                entry.at("/peerURLs/0").asString(""),
                entry.path("isLearner").asBoolean(false),
                answering.contains(id));
    }

    public static String peerUrl(String address) {
        return "https://" + Names.inUrl(address) + ":" + Layout.ETCD_PEER_PORT;
    }

    public static String clientUrl(String address) {
        return "https://" + Names.inUrl(address) + ":" + Layout.ETCD_CLIENT_PORT;
    }

    public String address() {
        return Endpoint.host(peerUrl.replaceFirst("^https?://", ""));
    }

    public boolean isAt(Host host) {
        return peerUrl.equals(peerUrl(host.address()))
                || EtcdStatus.of(host.facts())
                        .filter(status -> status.id().equals(id))
                        .isPresent();
    }

    @Override
    public String toString() {
        return name.isEmpty() ? address() : name;
    }
}
