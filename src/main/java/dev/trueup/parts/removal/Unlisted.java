package dev.trueup.parts.removal;

import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds what the cluster has of hosts that are not in the file. */
final class Unlisted {
    private Unlisted() {}

    static List<Leaver> in(Situation situation) {
        ApiFacts api = situation.api().orElse(ApiFacts.EMPTY);
        Map<String, String> recorded = Uncleaned.addresses(api);
        Map<String, EtcdMember> members = new HashMap<>();
        Etcd.of(situation).members().stream()
                .filter(member -> !member.learner() && !belongsToListed(situation, member))
                .forEach(member -> members.put(hostOf(member, api), member));
        Set<String> names = new TreeSet<>(api.nodes().keySet());
        names.addAll(members.keySet());
        names.addAll(recorded.keySet());
        situation.spec().hosts().forEach(host -> names.remove(host.name()));
        return names.stream()
                .map(name -> {
                    Optional<NodeFact> node = api.node(name);
                    Optional<EtcdMember> member = Optional.ofNullable(members.get(name));
                    Optional<String> address = node.flatMap(NodeFact::internalIp)
                            .or(() -> member.map(EtcdMember::address))
                            .or(() -> Optional.ofNullable(recorded.get(name)));
                    return new Leaver(
                            name,
                            address,
                            node,
                            member,
                            node.filter(NodeFact::isControlPlane).isPresent());
                })
                .toList();
    }

    /** A member may have been given another name than its host's. */
    private static boolean belongsToListed(Situation situation, EtcdMember member) {
        return situation.spec().hosts().stream().anyMatch(host -> host.name().equals(member.name()))
                || (member.up() && isListedAddress(situation, member.address()));
    }

    private static String hostOf(EtcdMember member, ApiFacts api) {
        return api.node(member.name())
                .or(() -> api.nodes().values().stream()
                        .filter(node -> member.up() && node.internalIps().contains(member.address()))
                        .findFirst())
                .map(NodeFact::name)
                .orElse(member.toString());
    }

    static boolean isListedAddress(Situation situation, String address) {
        return situation.hosts().stream().anyMatch(host -> host.address().equals(address))
                || situation.spec().hosts().stream()
                        .anyMatch(host -> host.address().equals(address)
                                || host.nodeAddresses().contains(address));
    }
}
