package dev.trueup.parts.programs;

import dev.trueup.artifacts.Artifact;
import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.Situation;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Watchlist;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.InstallArtifact;
import dev.trueup.parts.Programs;
import dev.trueup.parts.Stage;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.util.List;

/** kubeadm and the kubelet on every host, and kubectl on the control plane. */
public final class ProgramsPart implements Part {
    private final ArtifactStore store;

    public ProgramsPart(ArtifactStore store) {
        this.store = store;
    }

    private static List<String> programs(HostSpec host) {
        return host.isControlPlane() ? List.of("kubeadm", "kubelet", "kubectl") : List.of("kubeadm", "kubelet");
    }

    @Override
    public String name() {
        return "programs";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.program("kubeadm version -o short").program("kubelet --version");
        if (host.isControlPlane()) {
            watchlist.program("kubectl version --client");
        }
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        ClusterSpec spec = situation.spec();
        var source = new InstallArtifact.Source(store, spec, HostProxy.of(situation));
        for (Host host : situation.hosts()) {
            for (String name : programs(host.spec())) {
                if (!Programs.isCurrent(spec, host, name)) {
                    Change.Builder change = install(source, host, name);
                    // A new control plane has far more to do than its workers, so it gets the uplink first.
                    if (!host.isControlPlane() && situation.facts().api() instanceof Fact.Absent<ApiFacts>) {
                        change.follows(Stage.credentials(situation.controlPlane()));
                    }
                    findings.change(change);
                }
            }
        }
    }

    private static Change.Builder install(InstallArtifact.Source source, Host host, String name) {
        ClusterSpec spec = source.spec();
        Artifact artifact =
                Artifact.kubernetes(spec, name, host.facts().system().arch());
        String reason = host.facts()
                .program(name)
                .map(found -> found.path() + found.version().map(" is "::concat).orElse(" does not run"))
                .orElse("it is not installed");

        Change.Builder change = Change.on(host.target(), "install " + name + " " + spec.kubernetes())
                .because(reason)
                .provides(Stage.program(host, name));
        return source.install(change, host, artifact, host.facts().system().binDir(), "");
    }
}
