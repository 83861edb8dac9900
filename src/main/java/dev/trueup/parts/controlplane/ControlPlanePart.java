package dev.trueup.parts.controlplane;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Rendered;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ApiServerFiles;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Joining;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.StaticPodChange;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The API server, the controller manager and the scheduler. */
public final class ControlPlanePart implements Part {
    private static final List<StaticPod> PODS =
            List.of(StaticPod.API_SERVER, StaticPod.CONTROLLER_MANAGER, StaticPod.SCHEDULER);
    private static final Duration PULL_DEADLINE = Duration.ofMinutes(20);

    @Override
    public String name() {
        return "control-plane";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        PODS.forEach(pod -> pod.watch(spec, watchlist));
        ApiServerFiles.FROM_FILE.forEach(watchlist::read);
        watchlist.stat(ApiServerFiles.ENCRYPTION);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return host.isControlPlane()
                ? Optional.of(StaticPod.probe(PODS)
                        .followedBy(EncryptionStage.probe())
                        .followedBy(Script.of(EncryptionStage.class, "probe-key-digest")))
                : Optional.empty();
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        FixedSettings.refuseChanges(situation, findings);
        PatchEffects.refuseDropped(situation, findings);
        for (Host host : situation.controlPlanes()) {
            situation
                    .on(host)
                    .rendering()
                    .known()
                    .flatMap(Rendered::rejection)
                    .ifPresent(error -> findings.refuse(Target.CLUSTER, "kubeadm rejects the configuration: " + error));
            Optional<String> awaited = Joining.awaited(situation, host);
            if (awaited.isPresent()) {
                findings.defer(host.target(), "its control plane", awaited.get(), Disruption.RESTART);
                continue;
            }
            planPreflight(situation.on(host), findings);
            planApiServer(situation, host, findings);
            inTurn(StaticPod.CONTROLLER_MANAGER, situation, host)
                    .after(Stage.API)
                    .plan(findings, Stage.JOINABLE);
            inTurn(StaticPod.SCHEDULER, situation, host).after(Stage.API).plan(findings);
        }
    }

    /** Where a component is down or new it starts first, so that a restart elsewhere leaves one that serves. */
    private static StaticPodChange inTurn(StaticPod pod, Situation situation, Host host) {
        StaticPodChange change = new StaticPodChange(pod, situation, host);
        Milestone revived = new Milestone(pod.name() + " revived", Target.CLUSTER, Milestone.Need.PRECAUTION);
        if (host.facts().staticPod(pod.name()).isPresent()) {
            change.change().follows(revived);
        } else {
            change.change().provides(revived);
        }
        return change;
    }

    private static void planApiServer(Situation situation, Host host, Findings findings) {
        StaticPodChange server = inTurn(StaticPod.API_SERVER, situation, host).after(Stage.STORAGE);
        if (situation.controlPlanes().size() > 1
                && host.facts().staticPod(StaticPod.API_SERVER.name()).isPresent()) {
            // By then each node's way to the API leads to the other servers too.
            situation.nodes().forEach(node -> server.change().follows(Stage.system(node)));
        }
        ManagedFiles files = server.owns(ApiServerFiles.FROM_FILE);
        Map<String, String> wanted = ApiServerFiles.wanted(situation.spec().apiServer());
        wanted.forEach(files::wantPrivate);
        // Without a rendering the manifest stays, and with it the files that it names.
        if (situation.on(host).rendered(StaticPod.API_SERVER.name()).isPresent()) {
            ApiServerFiles.FROM_FILE.stream()
                    .filter(path -> !wanted.containsKey(path))
                    .forEach(files::unwanted);
        }
        server.owns(List.of(ApiServerFiles.ENCRYPTION));
        EncryptionStage.plan(situation.on(host), server, findings);
        server.plan(findings, Stage.API);
    }

    /** kubeadm's checks are about an unused host, and fail on any other. */
    private static void planPreflight(Situation situation, Findings findings) {
        Host host = situation.controlPlane();
        boolean used = host.facts().has(Layout.ETCD_MEMBER)
                || !host.facts().staticPods().isEmpty()
                || !host.facts().filesUnder(Layout.MANIFESTS).isEmpty();
        if (used) {
            return;
        }
        // The kubelet starts meanwhile, and a disk mounted for etcd has a lost+found.
        // Members on other hosts are yet to start, and an external etcd has been asked already.
        String ignored = KubeadmConfig.ignoredChecks(
                situation.spec(),
                "Port-10250",
                "DirAvailable--var-lib-etcd",
                "ExternalEtcdVersion",
                "ExternalEtcdClientCertificates");
        Script script =
                Scripts.phases(ControlPlanePart.class, "preflight", situation).with("ignored", ignored);
        findings.change(Change.on(host.target(), "run kubeadm's checks and pull the images")
                .because("no control plane has run here")
                .follows(Stage.packages(host), Stage.system(host), Stage.runtime(host))
                .follows(Stage.program(host, "kubeadm"), Stage.program(host, "kubelet"))
                .provides(Stage.preflight(host))
                .then(RunScript.on(host.name(), script).within(PULL_DEADLINE)));
    }
}
