package dev.trueup.parts.etcd;

import dev.trueup.engine.Await;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.EtcdStatus;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.StaticPodChange;
import dev.trueup.release.EtcdVersions;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Starts or restarts a member that keeps its data. Those that are down start together, since none can be healthy alone. */
record MemberRestart(Etcd etcd, Host host, Backups backups) {
    /** Every member that was down runs again. */
    static final Milestone REVIVED = new Milestone("etcd revived", Target.CLUSTER, Milestone.Need.PRECAUTION);

    private static final Milestone FOLLOWERS =
            new Milestone("etcd's followers restarted", Target.CLUSTER, Milestone.Need.PRECAUTION);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** @param growing members join in this round or a later one */
    void plan(boolean growing, Findings findings) {
        Situation situation = etcd.situation();
        HostFacts facts = host.facts();
        boolean several =
                situation.spec().etcdMembers().size() > 1 || etcd.members().size() > 1;
        StaticPodChange pod = new StaticPodChange(StaticPod.ETCD, situation, host);
        pod.withVariable("kubeadm_etcd_config", configuration(several));
        if (several && facts.has(Layout.ETCD_LOG) && !Etcd.refusesToFound(facts)) {
            pod.rewriteManifest("on an empty disk it would start a second cluster");
        }
        if (etcd.inQuorum().contains(host) && changesMinor()) {
            pod.change().then(backups.before(situation));
        }
        if (!several) {
            pod.plan(findings, Stage.STORAGE, Stage.API);
        } else if (!etcd.inQuorum().contains(host) && !StaticPod.ETCD.isHealthy(facts)) {
            pod.disturbsNobody().plan(findings, Stage.STORAGE, Stage.API, REVIVED);
        } else if (!etcd.inQuorum().contains(host)) {
            pod.defer(findings, "it has a quorum");
        } else if (growing || hasServersToCome()) {
            pod.defer(findings, "the new members and API servers run");
        } else {
            restartInTurn(pod);
            pod.plan(findings, Stage.STORAGE, Stage.API);
            QuorumChecks.checkRestart(etcd, host, pod.change(), findings);
        }
    }

    private boolean changesMinor() {
        return etcd.situation()
                .on(host)
                .rendered(StaticPod.ETCD.name())
                .filter(text -> EtcdVersions.differInMinor(Etcd.imageTag(host), Images.tag(Images.of(Yaml.read(text)))))
                .isPresent();
    }

    private boolean hasServersToCome() {
        String manifest = Layout.manifest(StaticPod.API_SERVER.name());
        return etcd.situation().controlPlanes().stream()
                .anyMatch(other -> !other.equals(host) && !other.facts().has(manifest));
    }

    private void restartInTurn(StaticPodChange pod) {
        pod.change().follows(REVIVED, MemberChanges.SETTLED).then(Etcd.quorumToSpare(host));
        if (EtcdStatus.of(host.facts()).filter(EtcdStatus::leads).isPresent()) {
            pod.change().follows(FOLLOWERS);
        } else {
            pod.change().provides(FOLLOWERS);
        }
        boolean othersServe = etcd.situation().controlPlanes().stream()
                .anyMatch(other -> !other.equals(host) && StaticPod.API_SERVER.isHealthy(other.facts()));
        if (etcd.situation().spec().isStacked() && othersServe && etcd.voters().size() > 2) {
            pod.change().restarts(StaticPod.API_SERVER.name());
            pod.beforeManifest(Script.of(EtcdPart.class, "pause-api-server"));
            if (StaticPod.API_SERVER.isHealthy(host.facts())) {
                pod.afterwards(new Await(
                        host.name(), Scripts.watching(EtcdPart.class, "await-api-server"), PATIENCE.multipliedBy(3)));
            }
        }
    }

    /** A member keeps the list with which it joined; kubeadm would render one of itself alone. */
    private String configuration(boolean several) {
        HostFacts facts = host.facts();
        Map<String, String> flags = new TreeMap<>();
        if (Etcd.holdsData(facts)) {
            StaticPod.ETCD
                    .flag(facts, "initial-cluster")
                    .filter(list -> list.contains(","))
                    .ifPresent(list -> flags.put("initial-cluster", list));
            if ((several && facts.has(Layout.ETCD_LOG)) || Etcd.refusesToFound(facts)) {
                flags.put("initial-cluster-state", "existing");
            }
        }
        return KubeadmConfig.forEtcd(
                etcd.situation().spec(), Scripts.circumstances(etcd.situation().on(host)), flags);
    }
}
