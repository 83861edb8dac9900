package dev.trueup.parts.removal;

import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.facts.NodeFact;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Kubeconfig;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.NetworkSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Judges whether the hosts that stay can do without one that leaves. */
record Successors(Situation situation, Etcd etcd, Leaver leaver) {

    /** Completes "known after"; empty when the leaver may go. */
    Optional<String> awaited() {
        Stream<String> conditions = Stream.of(
                        leaver.hasReadyNode() || leaver.hasLiveMember() ? newNodes() : Stream.<String>empty(),
                        leaver.hasLiveMember() ? newMembers() : Stream.<String>empty(),
                        leaver.hasLiveMember() || leaver.controlPlane() ? apiServers() : Stream.<String>empty(),
                        leaver.hasLiveMember() ? clientsOfItsMember() : Stream.<String>empty(),
                        leaver.controlPlane() ? clientsOfItsApiServer() : Stream.<String>empty())
                .flatMap(Function.identity());
        return conditions.findFirst();
    }

    /** Hosts that cannot be reached and that must join, or come back, before a live leaver goes. */
    List<String> absent() {
        if (!leaver.hasReadyNode() && !leaver.hasLiveMember()) {
            return List.of();
        }
        ClusterSpec spec = situation.spec();
        return spec.hosts().stream()
                .filter(host -> situation.facts().silent().containsKey(host.name()))
                .filter(host -> !host.name().equals(leaver.name()))
                .filter(host -> (host.isNode() && node(host.name()).isEmpty())
                        || (leaver.hasLiveMember() && spec.isEtcdMember(host) && !votes(host.name())))
                .map(HostSpec::name)
                .toList();
    }

    private Stream<String> newNodes() {
        boolean networkIsTheirs = situation.spec().network().plugin() == NetworkSpec.Plugin.NONE;
        return others(situation.nodes())
                .filter(host -> node(host.name())
                        .filter(node -> node.ready() || networkIsTheirs)
                        .isEmpty())
                .map(host -> host.name() + " is Ready");
    }

    private Stream<String> newMembers() {
        return others(Etcd.hosts(situation))
                .filter(host -> etcd.at(host)
                        .filter(member -> member.up() && !member.learner())
                        .isEmpty())
                .map(host -> host.name() + " is a healthy member of etcd");
    }

    private Stream<String> apiServers() {
        return others(situation.controlPlanes())
                .filter(host -> !StaticPod.API_SERVER.isHealthy(host.facts()))
                .map(host -> "the API server of " + host.name() + " is ready");
    }

    /** A member that is only being rebuilt stays in the API servers' lists. */
    private Stream<String> clientsOfItsMember() {
        ClusterSpec spec = situation.spec();
        if (spec.etcdMembers().stream().anyMatch(host -> host.name().equals(leaver.name()))) {
            return Stream.empty();
        }
        return situation.controlPlanes().stream()
                .filter(host -> StaticPod.API_SERVER.flag(host.facts(), "etcd-servers").stream()
                        .flatMap(servers -> Stream.of(servers.split(",", -1)))
                        .map(server -> Endpoint.host(server.replace("https://", "")))
                        .map(server -> Set.of("127.0.0.1", "::1").contains(server) ? host.address() : server)
                        .anyMatch(this::isItsAddress))
                .map(host -> "the API server of " + host.name() + " no longer uses its member");
    }

    private Stream<String> clientsOfItsApiServer() {
        Stream<String> endpoint = Stream.of(situation.facts().endpoint())
                .filter(used -> isItsAddress(Endpoint.host(used)))
                .map(used -> "the cluster has another endpoint than " + used);
        Stream<String> kubelets = situation.nodes().stream()
                .filter(host -> Kubeconfig.at(host.facts(), Layout.KUBELET_CONF)
                        .filter(config -> isItsAddress(Endpoint.host(config.endpoint())))
                        .isPresent())
                .map(host -> "the kubelet of " + host.name() + " no longer uses its API server");
        return Stream.concat(endpoint, kubelets);
    }

    private boolean isItsAddress(String address) {
        return leaver.address().equals(Optional.of(address));
    }

    private boolean votes(String name) {
        return etcd.named(name)
                .filter(member -> member.up() && !member.learner())
                .isPresent();
    }

    private Optional<NodeFact> node(String name) {
        return situation.api().flatMap(api -> api.node(name));
    }

    private Stream<Host> others(List<Host> hosts) {
        return hosts.stream().filter(host -> !host.name().equals(leaver.name()));
    }
}
