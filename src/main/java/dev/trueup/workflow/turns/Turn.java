package dev.trueup.workflow.turns;

import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.StepContext;
import dev.trueup.parts.Addon;
import dev.trueup.parts.Drain;
import dev.trueup.parts.Etcd;
import dev.trueup.parts.Intents;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.kubelet.KubeletPart;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.NetworkSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes one host out of service and gives it back. The host bears a note meanwhile, so that any later run gives it
 * back too.
 */
final class Turn {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Host host;
    private final ClusterSpec spec;
    private final Hooks hooks;
    private final Optional<Host> otherServer;
    private final Situation throughApi;
    private final boolean etcdCanStop;

    Turn(Etcd etcd, Host host) {
        Situation situation = etcd.situation();
        this.host = host;
        this.spec = situation.spec();
        this.hooks = new Hooks(spec, host);
        this.otherServer = situation.controlPlanes().stream()
                .filter(other -> !other.name().equals(host.name()) && StaticPod.API_SERVER.isHealthy(other.facts()))
                .findFirst();
        this.throughApi = host.isControlPlane() ? otherServer.map(situation::on).orElse(situation) : situation;
        this.etcdCanStop = spec.isEtcdMember(host.spec()) && etcd.voters().size() > 2;
    }

    static Disruption disruption(ClusterSpec spec, Host host) {
        return spec.isEtcdMember(host.spec()) ? Disruption.QUORUM_MEMBER : Disruption.DRAIN;
    }

    /** Adds the steps that end with the host drained. */
    Change.Builder takeOut(Change.Builder change) {
        change.because(Hooks.describe(spec.hooks().beforeDrain()))
                .disrupts(disruption(spec, host), "its pods elsewhere");
        if (spec.isEtcdMember(host.spec())) {
            change.then(Etcd.quorumToSpare(host));
        }
        change.then(Intents.edit(host, List.of(Intents.OUT_OF_SERVICE), List.of()));
        hooks.before().forEach(change::then);
        if (host.spec().isNode()) {
            change.then(this::drain);
        }
        return change.then(Intents.edit(host, List.of(Intents.DRAINED), List.of()))
                .provides(Stage.drained(host));
    }

    /** Stops those of the host's static pods that others stand in for, so that their end costs no request. */
    List<Step> stepDown() {
        List<String> components = new ArrayList<>();
        if (host.isControlPlane() && otherServer.isPresent()) {
            Stream.of(StaticPod.CONTROLLER_MANAGER, StaticPod.SCHEDULER, StaticPod.API_SERVER)
                    .forEach(pod -> components.add(pod.name()));
        }
        List<Step> steps = new ArrayList<>();
        if (etcdCanStop) {
            components.add(StaticPod.ETCD.name());
            // The drain may have taken minutes.
            steps.add(Etcd.quorumToSpare(host));
        }
        if (!components.isEmpty()) {
            steps.add(RunScript.on(
                    host.name(),
                    Scripts.stopping(Script.of(Turn.class, "step-down")).with("components", components)));
        }
        return steps;
    }

    /** Waits until the host is healthy, and puts it back into service. */
    Change.Builder giveBack(String reason) {
        List<String> components = StaticPod.ALL.stream()
                .filter(pod -> pod.runsOn(spec, host.spec()))
                .map(StaticPod::name)
                .toList();
        Script awaitHost = Scripts.watching(Turn.class, "await-host")
                .using(KubeletPart.healthCheck())
                .using(Script.of(Addon.class, "proxy-health"))
                .with(
                        "proxy_url",
                        spec.kubeProxy()
                                .healthUrl()
                                .filter(_ ->
                                        host.spec().isNode() && spec.kubeProxy().enabled())
                                .orElse(""))
                .with("components", components);
        Change.Builder change = Change.on(host.target(), "return to service")
                .because(reason)
                .because(Hooks.describe(spec.hooks().afterDrain()))
                .then(new Await(host.name(), awaitHost, PATIENCE));
        if (host.spec().isNode()) {
            Script awaitNode = Scripts.api(Turn.class, "await-node", throughApi)
                    .with("node", host.name())
                    .with("version", spec.forKubelet(host.spec()).kubernetes().tag())
                    .with("has_network", Boolean.toString(spec.network().plugin() != NetworkSpec.Plugin.NONE));
            change.then(new Await(throughApi.controlPlane().name(), awaitNode, PATIENCE))
                    .then(Drain.uncordon(throughApi, host.name()));
        }
        conclusion().forEach(change::then);
        return change;
    }

    private List<Step> conclusion() {
        List<Step> steps = new ArrayList<>(hooks.after());
        steps.add(Intents.edit(host, List.of(), List.of(Intents.DRAINED, Intents.OUT_OF_SERVICE)));
        return steps;
    }

    /** A drain that is blocked puts the cordon back, and so the hooks are undone too. */
    private void drain(StepContext context) {
        try {
            Drain.of(throughApi, host.name()).run(context);
        } catch (Failure blocked) {
            try {
                conclusion().forEach(step -> step.run(context));
            } catch (Failure also) {
                throw new Failure(blocked.getMessage() + "\n" + also.getMessage());
            }
            throw blocked;
        }
    }
}
