package dev.trueup.parts.etcd;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdMember;
import dev.trueup.parts.Membership;
import dev.trueup.parts.StaticPod;
import dev.trueup.release.EtcdVersions;
import dev.trueup.remote.Script;
import dev.trueup.spec.EtcdSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Refuses whatever would lose etcd's data, leave them behind, or hide that they are lost. */
record DataGuards(Etcd etcd, Findings findings) {
    /** Made by the API server when it first meets an empty etcd. */
    static final ObjectRef BIRTH = ObjectRef.clusterWide("Namespace", "kube-system");

    private static final StaticPod POD = StaticPod.ETCD;
    private static final Set<String> LOCAL = Set.of("https://127.0.0.1:2379", "https://[::1]:2379");

    /** Says whether anything was refused. */
    boolean refuse() {
        Situation situation = etcd.situation();
        Map<Host, String> dangers = new LinkedHashMap<>();
        situation.controlPlanes().forEach(host -> otherEtcd(host).ifPresent(why -> dangers.putIfAbsent(host, why)));
        for (Host host : Etcd.hosts(situation)) {
            foreignLayout(host)
                    .or(() -> secondCluster(host))
                    .or(() -> changedMinor(situation.on(host)))
                    .or(() -> movedData(situation.on(host)))
                    .ifPresent(why -> dangers.putIfAbsent(host, why));
        }
        Etcd.hosts(situation).stream()
                .findFirst()
                .ifPresent(host -> lostData(situation).ifPresent(why -> dangers.putIfAbsent(host, why)));
        dangers.forEach((host, why) -> findings.refuse(host.target(), why));
        return !dangers.isEmpty();
    }

    /** An API server that is shown another etcd has an empty cluster, and is healthy. */
    private Optional<String> otherEtcd(Host host) {
        Situation situation = etcd.situation();
        Optional<EtcdSpec.External> external = situation.spec().etcd().external();
        Set<String> wanted = new HashSet<>();
        if (external.isPresent()) {
            // probe-external.sh finds an endpoint that holds no cluster.
            wanted.addAll(external.get().endpoints());
        } else {
            wanted.addAll(LOCAL);
            situation.hosts().stream()
                    .filter(other -> other.facts().has(Layout.manifest(POD.name())))
                    .forEach(other -> wanted.add(EtcdMember.clientUrl(other.address())));
            wanted.addAll(etcd.servers());
            etcd.members().forEach(member -> wanted.add(EtcdMember.clientUrl(member.address())));
        }
        return StaticPod.API_SERVER
                .flag(host.facts(), "etcd-servers")
                .filter(servers -> Collections.disjoint(List.of(servers.split(",", -1)), wanted))
                .map(servers -> "the API server uses the etcd at " + servers + ", and the file would give it another; "
                        + (external.isPresent()
                                ? "keep one of those in etcd.external.endpoints, or leave etcd to trueup"
                                : "name it in etcd.external, or keep one of its hosts in the file"));
    }

    private Optional<String> foreignLayout(Host host) {
        HostFacts facts = host.facts();
        if (facts.has(Layout.ETCD_MEMBER)
                && etcd.hasQuorum()
                && etcd.at(host).isEmpty()
                && !facts.has(Layout.certificate("etcd/ca"))) {
            return Optional.of("has the data of another etcd in " + Layout.ETCD_DATA + "; move them away");
        }
        return POD.flag(facts, "data-dir")
                .filter(folder -> !folder.equals(Layout.ETCD_DATA))
                .map(folder -> "etcd keeps its data in " + folder + "; this release supports only " + Layout.ETCD_DATA)
                .or(() -> POD.flag(facts, "initial-advertise-peer-urls")
                        .filter(url -> facts.has(Layout.ETCD_MEMBER) && !url.equals(EtcdMember.peerUrl(host.address())))
                        .map(url -> "etcd's member is known as " + url + "; a member's nodeAddress cannot change"));
    }

    private Optional<String> secondCluster(Host host) {
        return etcd.healthyVoter()
                .filter(voter -> etcd.inQuorum().contains(host)
                        && Etcd.listedBy(host).stream().noneMatch(member -> member.isAt(voter)))
                .map(voter -> ("runs an etcd cluster of its own, apart from that of %s; decide whose data count, and"
                                + " rebuild the other with --replace")
                        .formatted(voter.name()));
    }

    private static Optional<String> lostData(Situation situation) {
        HostFacts controlPlane = situation.controlPlane().facts();
        if (situation.hosts().stream().anyMatch(host -> Etcd.holdsData(host.facts()))
                || situation.silentKeepers().stream().anyMatch(situation.spec()::isEtcdMember)) {
            return Optional.empty();
        }
        return situation.hosts().stream()
                .filter(host -> Membership.hasSeenApi(host) || Etcd.refusesToFound(host.facts()))
                .filter(host -> Membership.authority(controlPlane).isPresent()
                        && !Membership.differ(host.facts(), controlPlane))
                .findFirst()
                .map(
                        member -> "has no data in " + Layout.ETCD_DATA + ", but " + member.name()
                                + " was a member of this"
                                + " cluster; an empty etcd would forget every workload, so restore the data or run trueup reset");
    }

    /** An etcd that is shown another folder starts a new, empty cluster, and is healthy. */
    private static Optional<String> movedData(Situation situation) {
        return situation
                .rendered(POD.name())
                .map(Yaml::read)
                .filter(manifest -> !keepsDataInPlace(manifest))
                .map(_ -> "etcd's volumes or patches would move its data from " + Layout.ETCD_DATA
                        + "; mount the disk there instead");
    }

    private static boolean keepsDataInPlace(JsonNode manifest) {
        List<JsonNode> mounts = Images.container(manifest)
                .path("volumeMounts")
                .valueStream()
                .filter(mount -> (mount.path("mountPath").asString("") + "/").startsWith(Layout.ETCD_DATA + "/"))
                .toList();
        return StaticPod.flag(StaticPod.command(manifest), "data-dir").equals(Optional.of(Layout.ETCD_DATA))
                && mounts.size() == 1
                && !mounts.getFirst().has("subPath")
                && manifest.at("/spec/volumes")
                        .valueStream()
                        .anyMatch(volume -> volume.path("name")
                                        .equals(mounts.getFirst().path("name"))
                                && volume.at("/hostPath/path").asString("").equals(Layout.ETCD_DATA));
    }

    private static Optional<String> changedMinor(Situation situation) {
        Host host = situation.controlPlane();
        return situation
                .rendered(POD.name())
                .filter(_ -> host.facts().has(Layout.ETCD_MEMBER))
                .flatMap(text -> EtcdVersions.obstacle(Etcd.imageTag(host), Images.tag(Images.of(Yaml.read(text)))));
    }

    /**
     * On a wiped or unmounted disk the kubelet starts a new, empty etcd by itself. Repairing that into a healthy cluster
     * would hide the loss, so it takes consent.
     */
    static void noticeRebirth(Situation situation, Findings findings) {
        situation
                .api()
                .flatMap(api -> api.object(BIRTH))
                .map(namespace -> Instant.parse(
                        namespace.at("/metadata/creationTimestamp").asString()))
                .ifPresent(birth -> situation.hosts().forEach(host -> noticeRebirth(situation, host, birth, findings)));
    }

    private static void noticeRebirth(Situation situation, Host host, Instant birth, Findings findings) {
        Duration clockError = situation.spec().controlPlanes().size() == 1 && host.isControlPlane()
                ? Duration.ofSeconds(2)
                : Duration.ofMinutes(5);
        host.facts()
                .file(Layout.KUBELET_CONF)
                .map(FileFact::modified)
                .filter(joined ->
                        Membership.hasSeenApi(host) && joined.plus(clockError).isBefore(birth))
                .ifPresent(joined -> findings.change(Change.on(
                                host.target(), "go on without the cluster's earlier objects")
                        .because("it joined at " + joined + ", but etcd's data begin at " + birth)
                        .because("if etcd's disk is merely not mounted, or you have a backup, see to that first")
                        .needsConsent(Consent.DATA_LOSS)
                        .then(RunScript.on(host.name(), Script.of(EtcdPart.class, "accept-loss")))));
    }
}
