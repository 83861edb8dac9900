package dev.trueup.parts.etcd;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Consent;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.StaticPodChange;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The etcd member on the control-plane host, and the guards that keep its data from being lost or left behind. */
public final class EtcdPart implements Part {
    private static final StaticPod POD = StaticPod.ETCD;

    /** Made by the API server when it first meets an empty etcd. */
    private static final ObjectRef BIRTH = ObjectRef.clusterWide("Namespace", "kube-system");

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        if (host.isControlPlane()) {
            POD.watch(spec, watchlist.objects(List.of(BIRTH)));
        }
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return host.isControlPlane() ? Optional.of(StaticPod.probe(List.of(POD))) : Optional.empty();
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Optional<String> danger = foreignLayout(situation.controlPlane())
                .or(() -> lostData(situation))
                .or(() -> changedMinor(situation))
                .or(() -> movedData(situation));
        if (danger.isPresent()) {
            findings.refuse(situation.controlPlane().target(), danger.get());
        } else {
            new StaticPodChange(POD, situation).plan(findings, Stage.STORAGE, Stage.API);
            situation
                    .api()
                    .flatMap(api -> api.object(BIRTH))
                    .map(namespace -> Instant.parse(
                            namespace.at("/metadata/creationTimestamp").asString()))
                    .ifPresent(birth -> situation.hosts().forEach(host -> noticeRebirth(host, birth, findings)));
        }
    }

    /**
     * On a wiped or unmounted disk the kubelet starts a new, empty etcd by itself. Repairing that into a healthy cluster
     * would hide the loss, so it takes consent.
     */
    private static void noticeRebirth(Host host, Instant birth, Findings findings) {
        Duration clockError = host.isControlPlane() ? Duration.ofSeconds(2) : Duration.ofMinutes(5);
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

    /** A manifest rendered for one local member would turn any of these into a new, empty cluster. */
    private static Optional<String> foreignLayout(Host host) {
        HostFacts facts = host.facts();
        String peerUrl = "https://" + Names.inUrl(host.address()) + ":2380";
        return StaticPod.API_SERVER
                .flag(facts, "etcd-servers")
                .filter(servers ->
                        !Set.of("https://127.0.0.1:2379", "https://[::1]:2379").contains(servers))
                .map(servers ->
                        "the API server uses the etcd at " + servers + "; this release manages only a local one")
                .or(() -> POD.flag(facts, "data-dir")
                        .filter(folder -> !folder.equals(Layout.ETCD_DATA))
                        .map(folder -> "etcd keeps its data in " + folder + "; this release supports only "
                                + Layout.ETCD_DATA))
                .or(() -> POD.flag(facts, "initial-cluster")
                        .filter(members -> members.contains(","))
                        .map(members -> "etcd has several members (" + members + "); this release supports one"))
                .or(() -> POD.flag(facts, "initial-advertise-peer-urls")
                        .filter(url -> facts.has(Layout.ETCD_MEMBER) && !url.equals(peerUrl))
                        .map(url -> "etcd's member is known as " + url
                                + "; the control plane's nodeAddress cannot change"));
    }

    private static Optional<String> lostData(Situation situation) {
        HostFacts controlPlane = situation.controlPlane().facts();
        if (controlPlane.has(Layout.ETCD_MEMBER)) {
            return Optional.empty();
        }
        return situation.hosts().stream()
                .filter(Membership::hasSeenApi)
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
        HostFacts host = situation.controlPlane().facts();
        String present = Images.tag(Images.of(POD.manifest(host)));
        return situation
                .rendered(POD.name())
                .map(text -> Images.tag(Images.of(Yaml.read(text))))
                .filter(_ -> host.has(Layout.ETCD_MEMBER) && present.matches("v?\\d+\\.\\d+\\..*"))
                .filter(wanted -> !minor(wanted).equals(minor(present)))
                .map(wanted ->
                        "etcd would go from %s to %s; this release cannot change its minor, so set etcd.imageTag: %1$s"
                                .formatted(present, wanted));
    }

    private static String minor(String tag) {
        return tag.replaceFirst("^v?(\\d+\\.\\d+).*", "$1");
    }
}
