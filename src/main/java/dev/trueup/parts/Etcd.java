package dev.trueup.parts;

import dev.trueup.engine.Await;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The cluster's etcd, as its members report it.
 *
 * @param members as a member with a quorum lists them, or else any that runs; none if none does
 * @param inQuorum the hosts whose member has just had a read confirmed by a majority
 */
public record Etcd(Situation situation, List<EtcdMember> members, List<Host> inQuorum) {
    private static final Duration REMOVAL_DEADLINE = Duration.ofMinutes(4);

    public static Etcd of(Situation situation) {
        // Those that stay come first, and of two clusters the larger is the one that was meant.
        Comparator<Host> preference = Comparator.<Host>comparingInt(
                        host -> -listedBy(host).size())
                .thenComparing(host -> !situation.spec().isEtcdMember(host.spec()))
                .thenComparing(Host::name);
        List<Host> running = situation.hosts().stream()
                .filter(host -> !listedBy(host).isEmpty())
                .sorted(preference)
                .toList();
        List<Host> inQuorum = running.stream()
                .filter(host -> host.facts().reading("etcd-quorum").isPresent())
                .toList();
        List<EtcdMember> members = Stream.concat(inQuorum.stream(), running.stream())
                .findFirst()
                .map(Etcd::listedBy)
                .orElse(List.of());
        return new Etcd(situation, members, inQuorum);
    }

    /** The members as one host's knows them. */
    public static List<EtcdMember> listedBy(Host host) {
        JsonNode list = host.facts().reading("etcd-members").map(Yaml::read).orElse(MissingNode.getInstance());
        return (list.isArray() ? list : list.path("members"))
                .valueStream()
                .map(entry -> EtcdMember.parse(entry, host.facts().lines("etcd-up")))
                .toList();
    }

    /** The hosts that answered and that the file makes members. */
    public static List<Host> hosts(Situation situation) {
        return situation.hosts().stream()
                .filter(host -> situation.spec().isEtcdMember(host.spec()))
                .toList();
    }

    /** An etcd that fails to join leaves its folder behind, but no log in it. */
    public static boolean holdsData(HostFacts host) {
        return host.has(Layout.ETCD_MEMBER) && (host.has(Layout.ETCD_LOG) || !refusesToFound(host));
    }

    /** Whether the manifest keeps etcd from starting a new cluster on an empty disk. */
    public static boolean refusesToFound(HostFacts host) {
        return StaticPod.flag(StaticPod.command(StaticPod.ETCD.manifest(host)), "initial-cluster-state")
                .equals(Optional.of("existing"));
    }

    /** As the host's manifest has it. */
    public static String imageTag(Host host) {
        return Images.tag(Images.of(StaticPod.ETCD.manifest(host.facts())));
    }

    /** Waits until the host's member can stop without ending the quorum. */
    public static Step quorumToSpare(Host host) {
        return new Await(
                host.name(), functions(Script.of(Etcd.class, "await-quorum-to-spare")), Duration.ofSeconds(60));
    }

    /** Gives a script on a host with etcd's certificates the functions of etcd.sh. */
    public static Script functions(Script script) {
        return script.using(Scripts.watching(Etcd.class, "etcd"));
    }

    /** Where the API servers find the members, unless each has its own or etcd is external. */
    public List<String> servers() {
        ClusterSpec spec = situation.spec();
        return spec.isStacked()
                ? List.of()
                : spec.etcdMembers().stream()
                        .flatMap(host -> address(host).stream())
                        .map(EtcdMember::clientUrl)
                        .sorted()
                        .toList();
    }

    private Optional<String> address(HostSpec host) {
        return Optional.ofNullable(situation.facts().hosts().get(host.name()))
                .map(HostFacts::address)
                .or(host::nodeAddress)
                .or(() -> named(host.name()).map(EtcdMember::address));
    }

    public boolean hasQuorum() {
        return !inQuorum.isEmpty();
    }

    public Optional<Host> healthyVoter() {
        return inQuorum.stream().findFirst();
    }

    public List<EtcdMember> voters() {
        return members.stream().filter(member -> !member.learner()).toList();
    }

    public Optional<EtcdMember> named(String name) {
        return members.stream().filter(member -> member.name().equals(name)).findFirst();
    }

    public Optional<EtcdMember> at(Host host) {
        return members.stream().filter(member -> member.isAt(host)).findFirst();
    }

    /** The file's host that a member is, or was, if it answered. */
    public Optional<Host> hostOf(EtcdMember member) {
        return situation.hosts().stream()
                .filter(host -> member.isAt(host) || member.name().equals(host.name()))
                .min(Comparator.comparing(host -> !member.isAt(host)));
    }

    /**
     * Removes a member, unless the rest would then have no quorum. It runs on a host that the file makes a member, if
     * there is one; so where the only other voters are yet to join, the change must follow {@link Stage#STORAGE}.
     */
    public Step removal(EtcdMember member) {
        Host host = Stream.concat(inQuorum.stream(), hosts(situation).stream())
                .min(Comparator.comparing(member::isAt))
                .orElseThrow();
        Script script = functions(Script.of(Etcd.class, "remove-member"))
                .with("member_id", member.id())
                .with("member_name", member.toString());
        return RunScript.on(host.name(), script).within(REMOVAL_DEADLINE);
    }
}
