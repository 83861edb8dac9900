package dev.trueup.workflow;

import dev.trueup.artifacts.ArtifactStore;
import dev.trueup.engine.Part;
import dev.trueup.parts.Backups;
import dev.trueup.parts.Requests;
import dev.trueup.parts.containerd.ContainerdPart;
import dev.trueup.parts.controlplane.ClusterObjectsPart;
import dev.trueup.parts.controlplane.ControlPlanePart;
import dev.trueup.parts.dns.DnsPart;
import dev.trueup.parts.endpoint.EndpointPart;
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
import dev.trueup.parts.pki.ServingCertificatesPart;
import dev.trueup.parts.programs.ProgramsPart;
import dev.trueup.parts.removal.RemovalPart;
import dev.trueup.parts.restore.RestoreGuardPart;
import dev.trueup.workflow.turns.TurnsPart;
import java.util.List;

/** Everything that apply manages, roughly in the order in which a new cluster gets it. */
public final class Parts {
    private Parts() {}

    /** For looking at a cluster, as opposed to changing it. */
    public static List<Part> all(ArtifactStore artifacts) {
        return all(artifacts, Requests.NONE, Backups.NONE);
    }

    public static List<Part> all(ArtifactStore artifacts, Requests requests, Backups backups) {
        return List.of(
                new RestoreGuardPart(),
                new TrustPart(),
                new ProxyPart(),
                new PackagesPart(),
                new SelinuxPart(),
                new SystemPart(),
                new ProgramsPart(artifacts),
                new ContainerdPart(artifacts),
                new PkiPart(requests),
                new KubeletPart(),
                new EtcdPart(requests, backups),
                new ControlPlanePart(),
                new EndpointPart(),
                new ClusterObjectsPart(),
                new KubeProxyPart(),
                new DnsPart(),
                new JoinPart(),
                new NodesPart(),
                new ServingCertificatesPart(),
                new BridgePart(),
                new TurnsPart(),
                new RemovalPart(requests, backups));
    }
}
