package dev.trueup.parts.pki;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import java.time.Duration;
import java.util.Optional;

/** Has a kubelet exchange a client certificate that still works. One that does not is replaced like a missing one. */
final class KubeletRotation {
    private static final Duration DEADLINE = Duration.ofMinutes(5);

    private KubeletRotation() {}

    static void plan(Situation situation, Renewal renewal, Host host, Findings findings) {
        String store = Layout.KUBELET_CLIENT_PEM;
        Optional<String> reason = Certificates.at(host.facts(), store)
                .filter(_ -> host.spec().isNode() && Membership.hasSeenApi(host))
                .flatMap(certificate -> renewal.reason(
                        host.facts(),
                        store,
                        certificate,
                        Renewal.kubeletWindow(certificate, situation.spec().certificates())))
                .filter(_ -> Membership.kubeletFlaw(situation, host).isEmpty());
        if (reason.isEmpty()) {
            return;
        }
        if (situation.facts().api().known().isEmpty()) {
            findings.defer(host.target(), "the kubelet's client certificate", "the API answers", Disruption.RESTART);
            return;
        }
        findings.change(Change.on(host.target(), "renew the kubelet's client certificate")
                .because(store + " " + reason.get())
                .restarts("kubelet (containers keep running)")
                .follows(Stage.API, Stage.JOINABLE, Stage.CONTROL_PLANE_TRIED)
                .follows(Stage.kubelet(host), Stage.credentials(host))
                .then(RunScript.on(host.name(), Scripts.watching(PkiPart.class, "rotate-kubelet"))
                        .within(DEADLINE)));
    }
}
