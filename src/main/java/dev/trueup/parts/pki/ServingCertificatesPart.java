package dev.trueup.parts.pki;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Watchlist;
import dev.trueup.kube.Kubectl;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import dev.trueup.spec.KubeletSpec;
import dev.trueup.spec.Wording;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Gets the kubelets serving certificates from the cluster's CA, by approving the requests that match the file. */
public final class ServingCertificatesPart implements Part {
    static final String STORE = "/var/lib/kubelet/pki/kubelet-server-current.pem";

    @Override
    public String name() {
        return "pki";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(STORE, Inventory.SELF_SIGNED);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        if (!spec.certificates().kubeletServing() || !host.isNode()) {
            return Optional.empty();
        }
        return Optional.of(Kubectl.in(Script.of(PkiPart.class, "probe-serving"), "")
                .with("port", kubeletPort(spec, host))
                .with("lists_requests", Boolean.toString(host.isControlPlane())));
    }

    static String kubeletPort(ClusterSpec spec, HostSpec host) {
        return String.valueOf(spec.kubeletOf(host).config().getOrDefault("port", Layout.KUBELET_PORT));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        if (!situation.spec().certificates().kubeletServing()) {
            situation.nodes().forEach(host -> planRemoval(situation.spec(), host, findings));
            return;
        }
        List<ServingRequest> requests = new ArrayList<>();
        situation.controlPlane().facts().lines("serving-request").stream()
                .flatMap(json -> ServingRequest.pending(json).stream())
                .forEach(requests::add);
        for (Host host : situation.nodes()) {
            planApproval(
                    situation,
                    host,
                    requests.stream().filter(request -> request.isFrom(host)).toList(),
                    findings);
            requests.removeIf(request -> request.isFrom(host));
        }
        requests.forEach(request -> findings.notice(
                Target.CLUSTER, leftAlone(request, "it does not come from a host of the file that answers")));
    }

    private static void planApproval(Situation situation, Host host, List<ServingRequest> requests, Findings findings) {
        Change.Builder change = Change.on(host.target(), "approve the kubelet's serving certificate");
        List<String> approvals = new ArrayList<>();
        for (ServingRequest request : requests) {
            Optional<String> objection = request.objection(host);
            objection.ifPresent(why -> findings.notice(host.target(), leftAlone(request, why)));
            if (objection.isEmpty()) {
                change.because("the request " + Wording.quote(request.name()) + " matches the file");
                approvals.add(URLEncoder.encode(request.name(), StandardCharsets.UTF_8) + " " + request.approval());
            }
        }
        Script script = Scripts.api(PkiPart.class, "approve-serving", situation).with("approvals", approvals);
        findings.change(change.follows(Stage.API, Stage.CONTROL_PLANE_TRIED)
                .then(RunScript.on(situation.controlPlane().name(), script)));
        if (host.facts().reading("serves-signed").isEmpty()) {
            findings.defer(
                    host.target(),
                    "the kubelet's serving certificate",
                    "the kubelet has asked for one that matches the file, and serves it",
                    Disruption.NONE);
        }
    }

    private static String leftAlone(ServingRequest request, String why) {
        return "the request " + Wording.quote(request.name()) + " for a serving certificate is not approved: " + why;
    }

    private static void planRemoval(ClusterSpec spec, Host host, Findings findings) {
        if (host.facts().has(STORE) && !asksForSigned(spec, host.spec())) {
            findings.change(Change.on(host.target(), "remove the kubelet's signed serving certificate")
                    .because("certificates.kubeletServing is off")
                    .follows(Stage.kubelet(host))
                    .then(RunScript.on(host.name(), Script.of(PkiPart.class, "drop-serving"))));
        }
    }

    /** Users may also turn the kubelet's setting on themselves, and approve by other means. */
    static boolean asksForSigned(ClusterSpec spec, HostSpec host) {
        KubeletSpec kubelet = spec.kubeletOf(host);
        return spec.certificates().kubeletServing()
                || Objects.equals(kubelet.config().get("serverTLSBootstrap"), true)
                || kubelet.args().containsKey("rotate-server-certificates");
    }
}
