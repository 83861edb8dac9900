package dev.trueup.workflow;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Part;
import dev.trueup.parts.containerd.ContainerdPart;
import dev.trueup.parts.controlplane.ClusterObjectsPart;
import dev.trueup.parts.controlplane.ControlPlanePart;
import dev.trueup.parts.dns.DnsPart;
import dev.trueup.parts.etcd.EtcdPart;
import dev.trueup.parts.host.PackagesPart;
import dev.trueup.parts.host.ProxyPart;
import dev.trueup.parts.host.SelinuxPart;
import dev.trueup.parts.host.SystemPart;
import dev.trueup.parts.host.TrustPart;
import dev.trueup.parts.kubelet.KubeletPart;
import dev.trueup.parts.kubeproxy.KubeProxyPart;
import dev.trueup.parts.network.BridgePart;
import dev.trueup.parts.nodes.JoinPart;
import dev.trueup.parts.nodes.NodesPart;
import dev.trueup.parts.pki.PkiPart;
import dev.trueup.parts.programs.ProgramsPart;
import java.util.List;

/** Everything that apply manages, roughly in the order in which a new cluster gets it. */
public final class Parts {
    private Parts() {}

    public static List<Part> all(ArtifactStore artifacts) {
        return List.of(
                new TrustPart(),
                new ProxyPart(),
                new PackagesPart(),
                new SelinuxPart(),
                new SystemPart(),
                new ProgramsPart(artifacts),
                new ContainerdPart(artifacts),
                new PkiPart(),
                new KubeletPart(),
                new EtcdPart(),
                new ControlPlanePart(),
                new ClusterObjectsPart(),
                new KubeProxyPart(),
                new DnsPart(),
                new JoinPart(),
                new NodesPart(),
                new BridgePart());
    }
}
