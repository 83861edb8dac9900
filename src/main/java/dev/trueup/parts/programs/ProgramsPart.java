package dev.trueup.parts.programs;

import dev.trueup.artifacts.Artifact;
import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.InstallArtifact;
import dev.trueup.parts.Programs;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.Staged;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;

/** kubeadm and the kubelet on every host, and kubectl on the control plane. */
public final class ProgramsPart implements Part {
    private final ArtifactStore store;

    public ProgramsPart(ArtifactStore store) {
        this.store = store;
    }

    public static List<String> programs(HostSpec host) {
        return host.isControlPlane() ? List.of("kubeadm", "kubelet", "kubectl") : List.of("kubeadm", "kubelet");
    }

    @Override
    public String name() {
        return "programs";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        Staged.watch(watchlist);
        watchlist.program("kubeadm version -o short").program("kubelet --version");
        if (host.isControlPlane()) {
            watchlist.program("kubectl version --client");
        }
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        var source = new InstallArtifact.Source(store, situation.spec(), HostProxy.of(situation));
        for (Host host : situation.hosts()) {
            boolean installs = false;
            for (String name : programs(host.spec())) {
                installs |= plan(situation, source, host, name, findings);
            }
            if (!installs
                    && !situation.spec().holds(host.spec())
                    && !Staged.files(host).isEmpty()) {
                findings.change(dropStaged(host));
            }
        }
    }

    private static boolean plan(
            Situation situation, InstallArtifact.Source source, Host host, String name, Findings findings) {
        boolean kubelet = name.equals("kubelet");
        ClusterSpec spec = kubelet
                ? situation.spec().forKubelet(host.spec())
                : situation.spec().forKubeadm(host.spec());
        if (Programs.isCurrent(spec, host, name)) {
            return false;
        }
        String reason = host.facts()
                .program(name)
                .map(found -> found.path() + found.version().map(" is "::concat).orElse(" does not run"))
                .orElse("it is not installed");
        Change.Builder change = Change.on(host.target(), "install " + name + " " + spec.kubernetes())
                .because(reason)
                .provides(Stage.program(host, name));
        // A worker's kubeadm goes with its kubelet, so that a worker whose turn has not come stays as it is.
        if (kubelet || !spec.keepsCluster(host.spec())) {
            change.follows(Stage.drained(host));
        }
        // A new control plane has far more to do than its workers, so it gets the uplink first.
        if (!host.isControlPlane() && !situation.isBorn()) {
            change.follows(Stage.credentials(situation.controlPlane()));
        }
        String folder = host.facts().system().binDir();
        if (Staged.has(host, spec.kubernetes(), name)) {
            // A rerun knows a begun hop by its kubeadm, and would take back a kubectl that went ahead.
            if (name.equals("kubectl")) {
                change.follows(Stage.program(host, "kubeadm"));
            }
            Script script = Script.of(ProgramsPart.class, "use-staged-program")
                    .with("staged", Staged.folder(host, spec.kubernetes()) + "/" + name)
                    .with("program", folder + "/" + name);
            return findings.change(change.then(RunScript.on(host.name(), Scripts.owning(script))));
        }
        Artifact artifact =
                Artifact.kubernetes(spec, name, host.facts().system().arch());
        return findings.change(source.install(change, host, artifact, folder, ""));
    }

    private static Change.Builder dropStaged(Host host) {
        Script script = Script.of(ProgramsPart.class, "drop-staged-programs")
                .with("files", Staged.files(host))
                .with("root", Staged.root(host));
        return Change.on(host.target(), "remove the staged programs")
                .because("no upgrade needs them any more")
                .then(RunScript.on(host.name(), Scripts.owning(script)));
    }
}
