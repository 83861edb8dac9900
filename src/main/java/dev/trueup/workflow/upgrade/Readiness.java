package dev.trueup.workflow.upgrade;

import dev.trueup.artifacts.Artifact;
import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Plan;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Scope;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Backups;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.InstallArtifact;
import dev.trueup.parts.Programs;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Staged;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.containerd.ContainerdPart;
import dev.trueup.parts.containerd.PauseImage;
import dev.trueup.parts.programs.ProgramsPart;
import dev.trueup.release.KubernetesVersion;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.turns.TurnsPart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Puts on the hosts all that a route needs, tries the settings on it, and takes the backup. It restarts nothing. */
record Readiness(Situation situation, Scope scope, Route route, ArtifactStore store, Backups backups) {
    private static final Milestone READY = new Milestone("ready for the upgrade", Target.CLUSTER);
    private static final Duration PULL_DEADLINE = Duration.ofMinutes(20);

    Plan plan() {
        Findings findings = new Findings();
        HostProxy proxy = HostProxy.of(situation);
        situation.hosts().stream()
                .filter(host -> scope.covers(host.target()))
                .filter(host -> !route.hops().isEmpty()
                        || !TurnsPart.dueOn(situation, host).isEmpty())
                .forEach(host -> plan(host, proxy, findings));
        if (!route.hops().isEmpty() && situation.spec().etcd().external().isEmpty()) {
            findings.change(Change.on(Target.CLUSTER, "take a backup")
                    .because("the control plane changes its version")
                    .follows(READY)
                    .then(backups.before(situation)));
        } else if (!route.hops().isEmpty()) {
            findings.notice(Target.CLUSTER, "no backup is taken of an external etcd; take one before the upgrade");
        }
        return findings.toPlan(Map.of());
    }

    private void plan(Host host, HostProxy proxy, Findings findings) {
        ClusterSpec spec = situation.spec();
        var source = new InstallArtifact.Source(store, spec, proxy);
        Change.Builder change =
                Change.on(host.target(), "get ready for the upgrade").provides(READY);
        Set<KubernetesVersion> versions = route.stops().stream()
                .filter(stop ->
                        !stop.nodes() || !Programs.isCurrent(spec.at(stop.version(), Map.of()), host, "kubelet"))
                .map(Route.Stop::version)
                .collect(Collectors.toCollection(TreeSet::new));
        for (KubernetesVersion version : versions) {
            ClusterSpec there = spec.at(version, Map.of());
            change.because("fetches the programs and images of " + version + ", and tries the settings on them");
            ProgramsPart.programs(host.spec()).stream()
                    .filter(name -> !name.equals("kubelet") || route.stops().contains(new Route.Stop(version, true)))
                    .filter(name -> !Staged.has(host, version, name))
                    .forEach(name -> source.install(
                            change,
                            host,
                            Artifact.kubernetes(
                                    there, name, host.facts().system().arch()),
                            Staged.folder(host, version),
                            ""));
            change.then(RunScript.on(host.name(), proxy.into(pull(there, host), List.of()))
                    .within(PULL_DEADLINE));
        }
        for (Artifact artifact : ContainerdPart.replacements(spec, host)) {
            change.because("makes sure of " + artifact.name() + " " + artifact.version())
                    .then(source.fetching(host, artifact));
        }
        findings.change(change.then(new Rehearsal(situation, host, route)));
    }

    private Script pull(ClusterSpec spec, Host host) {
        List<String> names = new ArrayList<>();
        if (PauseImage.wanted(spec).equals(Images.pause(spec))) {
            names.add("pause");
        }
        if (host.spec().isNode() && spec.kubeProxy().enabled()) {
            names.add("kube-proxy");
        }
        if (host.spec().isNode() && !spec.dns().disabled()) {
            names.add("coredns");
        }
        StaticPod.ALL.stream().filter(pod -> pod.runsOn(spec, host.spec())).forEach(pod -> names.add(pod.name()));
        Script script = Script.of(Readiness.class, "pull-images")
                .with("kubeadm_folder", Staged.folder(host, spec.kubernetes()))
                .with("names", String.join("|", names))
                .with("own_etcd", Boolean.toString(spec.isEtcdMember(host.spec())))
                .with("repository", spec.artifacts().imageRepository())
                .with("version", spec.kubernetes().tag())
                .with("cri_socket", Layout.CRI_SOCKET);
        return spec.keepsCluster(host.spec())
                ? Scripts.withPhases(script, spec, Scripts.circumstances(situation.on(host)))
                : script;
    }
}
