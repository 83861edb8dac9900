package dev.trueup.parts.endpoint;

import dev.trueup.engine.Await;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.parts.EndpointMove;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.StableName;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What each Node finds when it asks the endpoint, and what follows from that. */
final class Reach {
    /** An API server that misses the change of its certificate's file looks again every minute. */
    private static final Duration PATIENCE = Duration.ofSeconds(100);

    private Reach() {}

    /** None where the endpoint can only be one API server, whose health is known anyway. */
    static Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        boolean named = spec.endpoint().isNamed();
        if (!host.isNode()
                || (!named && (host.isControlPlane() || spec.controlPlanes().size() == 1))) {
            return Optional.empty();
        }
        return Optional.of(script("probe-endpoint", Endpoint.ofFile(spec))
                .with("named", Boolean.toString(named))
                .with(
                        "virtual_ip",
                        spec.endpoint()
                                .virtualIp()
                                .filter(_ -> host.isControlPlane())
                                .orElse(""))
                .with("vip_config", VirtualIp.DAEMON.config()));
    }

    static boolean isReady(Host host) {
        return state(host).equals("ready");
    }

    static boolean leadsTo(Host host, String address) {
        return host.facts().lines("endpoint-peer").contains(address);
    }

    /** Whether it asked and got no answer, so that nobody knows where the endpoint leads it. */
    static boolean isCutOff(Host host) {
        return List.of("unresolved", "silent").contains(state(host));
    }

    /** Waits until a host reaches a ready API server of this cluster through the endpoint. */
    static Await await(Situation situation, Host host) {
        return await(situation, host, "");
    }

    /** Waits until a control plane's own API server presents a certificate for the endpoint. */
    static Await awaitCertificate(Situation situation, Host controlPlane) {
        return await(situation, controlPlane, Endpoint.at(controlPlane.address()));
    }

    private static Await await(Situation situation, Host host, String server) {
        Script script = script("await-endpoint", situation.facts().endpoint())
                .with("server", server)
                .with("host_name", host.name());
        return new Await(host.name(), Scripts.watching(script), PATIENCE);
    }

    /** Stops a run that would point a host at an endpoint that does not lead to this cluster. */
    static void check(EndpointMove move, Host host, Findings findings) {
        Situation situation = move.situation();
        boolean moves = !move.misdirectedOn(host).isEmpty();
        if (situation.spec().endpoint().address().isEmpty()
                || situation.api().isEmpty()
                || (!moves && !Membership.isNewcomer(host))) {
            return;
        }
        boolean serving = situation.facts().api().known().isPresent();
        // Just after a first start, a balancer may not have noticed the API server yet.
        boolean due = serving
                && !VirtualIp.isAwaited(situation)
                && (moves || situation.nodes().stream().anyMatch(Reach::isReady));
        boolean started = situation.controlPlanes().stream().anyMatch(StableName::hasApiServer);
        String trouble = switch (state(host)) {
            case "unresolved" -> "cannot be resolved here";
            case "silent" -> due ? "does not lead to the API from here" : "";
            case "foreign" -> serving || !started ? "answers with a certificate that is not this cluster's" : "";
            case "unverified" ->
                started || situation.isBorn() ? "" : "already leads to a server, before this cluster has one";
            default -> "";
        };
        if (!trouble.isEmpty()) {
            findings.failCheck(
                    host.target(),
                    "endpoint.address: " + situation.facts().endpoint() + " " + trouble + complaint(host));
        }
    }

    static void examine(Situation situation, Host host, Findings findings) {
        if (state(host).isEmpty()
                || isReady(host)
                || Membership.isNewcomer(host)
                || situation.facts().api().known().isEmpty()) {
            return;
        }
        String endpoint = situation.facts().endpoint();
        Script evidence = Scripts.watching(script("show-endpoint", endpoint))
                .with("units", List.of(Balancer.DAEMON.unit(), VirtualIp.DAEMON.unit()));
        findings.pathSymptom(
                host.target(), "it does not reach the API at " + endpoint + complaint(host), host, evidence);
    }

    private static String state(Host host) {
        return host.facts().reading("endpoint-state").orElse("");
    }

    private static String complaint(Host host) {
        return host.facts()
                .reading("endpoint-complaint")
                .filter(text -> !text.isEmpty())
                .map(text -> " (" + text + ")")
                .orElse("");
    }

    private static Script script(String name, String endpoint) {
        return Script.of(Reach.class, name)
                .using(Script.of(Reach.class, "reach"))
                .with("endpoint", endpoint);
    }
}
