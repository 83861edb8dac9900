package dev.trueup.parts;

import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Yaml;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What a running member says of itself.
 *
 * @param size of its database in bytes, of which {@code inUse} are not free pages
 * @param errors its alarms and other complaints
 */
public record EtcdStatus(
        String id,
        boolean leads,
        boolean learner,
        long raftTerm,
        long raftIndex,
        long size,
        long inUse,
        List<String> errors) {

    /** Empty if no member runs there, or it takes no clients, as after a start without a quorum. */
    public static Optional<EtcdStatus> of(HostFacts host) {
        return host.reading("etcd-status")
                .map(Yaml::read)
                .filter(status -> status.at("/header/member_id").isValueNode())
                .map(status -> new EtcdStatus(
                        status.at("/header/member_id").asString(),
                        status.path("leader").equals(status.at("/header/member_id")),
                        status.path("isLearner").asBoolean(false),
                        status.path("raftTerm").asLong(0),
                        status.path("raftIndex").asLong(0),
                        status.path("dbSize").asLong(0),
                        status.path("dbSizeInUse").asLong(0),
                        status.path("errors")
                                .valueStream()
                                .map(JsonNode::asString)
                                .toList()));
    }
}
