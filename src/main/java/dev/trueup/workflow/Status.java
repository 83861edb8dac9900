package dev.trueup.workflow;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A cluster's state, for people and monitors.
 *
 * @param apiProblem why the API could not be asked
 * @param etcd its members; none if it is external or none answers
 * @param symptoms signs of ill health, each starting with its target
 */
public record Status(
        String name,
        String endpoint,
        Optional<String> apiProblem,
        List<HostStatus> hosts,
        List<Component> components,
        List<Member> etcd,
        List<Expiry> certificates,
        List<String> symptoms) {

    /**
     * One host of the file. Texts are empty where nothing is known.
     *
     * @param state Ready, NotReady, NotJoined, Unknown (the API is down), Unreachable or Inaccessible
     */
    public record HostStatus(
            String name,
            String address,
            List<String> roles,
            String state,
            String detail,
            String os,
            String kubelet,
            String containerd) {}

    /** etcd, a control-plane component or an add-on; an add-on's host is "cluster". */
    public record Component(String name, String host, String version, boolean healthy, String detail) {}

    /**
     * A member of etcd. Its sizes are in bytes, and zero if it cannot be asked.
     *
     * @param state leader, follower, learner, no-quorum or down
     * @param alarms such as NOSPACE
     */
    public record Member(String name, String state, long size, long inUse, long quota, List<String> alarms) {
        public boolean healthy() {
            return Set.of("leader", "follower").contains(state) && alarms.isEmpty();
        }
    }

    /** When a certificate ends. */
    public record Expiry(String host, String name, Instant notAfter) {}

    public boolean healthy() {
        return apiProblem.isEmpty()
                && symptoms.isEmpty()
                && components.stream().allMatch(Component::healthy)
                && etcd.stream().allMatch(Member::healthy)
                && hosts.stream()
                        .noneMatch(host -> Set.of("NotJoined", "Unreachable", "Inaccessible")
                                .contains(host.state()));
    }
}
