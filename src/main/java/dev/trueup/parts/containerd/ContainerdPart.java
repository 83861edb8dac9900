package dev.trueup.parts.containerd;

import dev.trueup.artifacts.Artifact;
import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProgramFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.InstallArtifact;
import dev.trueup.parts.ProxyVariables;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.ContainerdSpec;
import dev.trueup.spec.HostSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The container runtime: its programs, its configuration, and that it has loaded both. */
public final class ContainerdPart implements Part {
    private final ArtifactStore store;

    public ContainerdPart(ArtifactStore store) {
        this.store = store;
    }

    @Override
    public String name() {
        return "containerd";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        ContainerdService.watch(watchlist);
        RegistryFiles.watch(watchlist);
        watchlist
                .program("containerd --version")
                .program("containerd-shim-runc-v2")
                .program("ctr")
                .program("runc --version")
                .program(Cni.STANDARD_FOLDER + "/loopback --version");
        Cni.FOLDERS.forEach(folder -> Cni.needed(spec).forEach(plugin -> watchlist.stat(folder + "/" + plugin)));
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(ContainerdPart.class, "probe-containerd")
                .using(Script.of(ContainerdPart.class, "cri-status"))
                .with(
                        "pause_image",
                        PauseImage.behindLogin(spec.forKubeadm(host)).orElse("")));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Map<String, String> proxy = ProxyVariables.of(situation);
        var source = new InstallArtifact.Source(store, situation.spec(), HostProxy.of(situation));
        for (Host host : situation.hosts()) {
            ClusterSpec spec = situation.spec().forKubeadm(host.spec());
            ContainerdService service = new ContainerdService(spec, host, proxy);
            RegistryFiles.plan(spec, host, findings);
            if (spec.containerd().install() == ContainerdSpec.Install.UPSTREAM) {
                planUpstream(new UpstreamRuntime(source, host), service, findings);
            } else {
                planSystem(service, findings);
            }
            PauseImage.planPull(spec, host, service.started(), findings);
        }
    }

    /** The releases that are due to replace others on a host, which on a member takes a drain. */
    public static List<Artifact> replacements(ClusterSpec spec, Host host) {
        return spec.containerd().install() == ContainerdSpec.Install.UPSTREAM
                ? UpstreamRuntime.replacements(spec, host)
                : List.of();
    }

    /** The release of containerd that a host ends up with; empty if that is the default. */
    public static Optional<String> chosenVersion(ClusterSpec spec, Host host) {
        return spec.containerd().install() == ContainerdSpec.Install.UPSTREAM
                ? spec.containerd().version().or(() -> UpstreamRuntime.installedVersion(host, "containerd"))
                : host.facts().program("containerd").flatMap(ProgramFact::version);
    }

    private static void planUpstream(UpstreamRuntime runtime, ContainerdService service, Findings findings) {
        HostFacts facts = service.host().facts();
        Change.Builder change = service.change().follows(runtime.installed());
        if (runtime.plan(findings) && facts.unit(ContainerdService.UNIT).active()) {
            change.because("its program is replaced");
        }
        service.plan(facts.system().binDir(), runtime.containerdVersion(), change, findings);
    }

    private static void planSystem(ContainerdService service, Findings findings) {
        HostFacts facts = service.host().facts();
        Optional<ProgramFact> containerd =
                facts.program("containerd").filter(found -> found.version().isPresent());
        List<String> lacking = new ArrayList<>();
        if (containerd.isEmpty()
                || facts.unit(ContainerdService.UNIT).fileState().isEmpty()) {
            lacking.add("containerd");
        }
        if (facts.program("runc").isEmpty()) {
            lacking.add("runc");
        }
        if (Cni.folder(service.spec(), facts).isEmpty()) {
            lacking.add("CNI plugins (in " + String.join(", ", Cni.FOLDERS) + ")");
        }
        if (!lacking.isEmpty()) {
            findings.refuse(
                    service.host().target(),
                    "containerd.install is system, but the host has no " + String.join(", no ", lacking));
            return;
        }
        String folder = containerd.orElseThrow().path().replaceFirst("/[^/]*$", "");
        service.plan(folder, containerd.flatMap(ProgramFact::version).orElseThrow(), service.change(), findings);
    }
}
