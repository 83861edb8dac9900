package dev.trueup.parts.nodes;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.KubeadmConfig;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Certificates;
import dev.trueup.parts.HostProxy;
import dev.trueup.parts.Joining;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gets workers into the cluster, each with a short-lived token of its own. */
public final class JoinPart implements Part {
    private static final String BOOTSTRAP = "bootstrap";
    private static final Milestone JOINS_OVER = new Milestone("joins over", Target.CLUSTER);
    private static final Duration JOIN_DEADLINE = Duration.ofMinutes(5);
    private static final Duration PULL_DEADLINE = Duration.ofMinutes(20);

    @Override
    public String name() {
        return "nodes";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        Membership.watch(watchlist);
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        boolean joining = false;
        HostProxy proxy = HostProxy.of(situation);
        for (Host worker : situation.workersOnly()) {
            Optional<String> flaw = Membership.kubeletFlaw(situation, worker);
            Optional<String> awaited = Joining.awaited(situation, worker);
            if (flaw.isEmpty()) {
                planLeftovers(situation, worker, findings);
            } else if (situation.api().isEmpty() || awaited.isPresent()) {
                findings.defer(worker.target(), "its join", awaited.orElse("the API answers"), Disruption.RESTART);
            } else {
                planJoin(situation, worker, flaw.get(), proxy, findings);
                joining = true;
            }
        }
        planTokens(situation, joining, findings);
    }

    private static void planJoin(Situation situation, Host host, String flaw, HostProxy proxy, Findings findings) {
        ClusterSpec spec = situation.spec();
        boolean registered = Nodes.of(situation, host).isPresent();
        // kubeadm join refuses a host that it has touched, and a name that a Ready Node bears.
        boolean untouched = Membership.isNewcomer(host)
                && !host.facts().has(Layout.CA)
                && !host.facts().has(Layout.BOOTSTRAP_CONF)
                && !host.facts().has(Layout.manifest(StaticPod.ETCD.name()))
                && !registered;
        Milestone pulled = new Milestone("images", host.target());
        if (untouched) {
            findings.change(prefetch(spec, host, proxy).provides(pulled));
        }
        Script script = Scripts.watching(JoinPart.class, "join")
                .with("join_config", untouched ? KubeadmConfig.join(spec, Scripts.identity(host)) : "")
                .with("patches", KubeadmConfig.JOIN_PATCHES)
                .with(
                        "kubelet_patch",
                        Yaml.tree(spec.kubeletOf(host.spec()).config()).toString())
                .with("discovery_file", KubeadmConfig.DISCOVERY_FILE)
                .with("ignored", KubeadmConfig.ignoredChecks(spec));
        Host controlPlane = situation.controlPlane();
        Script token = Script.of(JoinPart.class, "create-token")
                .with("description", KubeadmConfig.TOKEN_DESCRIPTION)
                .with("ttl", KubeadmConfig.TOKEN_TTL)
                .with("endpoint", situation.facts().endpoint());
        Change.Builder change = Change.on(host.target(), "join the cluster")
                .because(untouched ? "it is not a member" : flaw)
                .follows(Stage.API, Stage.ENDPOINT, Stage.JOINABLE, Stage.program(controlPlane, "kubeadm"))
                .follows(Stage.system(controlPlane), Stage.credentials(controlPlane))
                .follows(Stage.kubelet(host), Stage.system(host), Stage.runtime(host))
                .follows(Stage.program(host, "kubeadm"), pulled)
                .provides(Stage.joined(host), JOINS_OVER)
                .then(RunScript.on(controlPlane.name(), token).giving(BOOTSTRAP))
                .then(RunScript.on(host.name(), script).taking(BOOTSTRAP).within(JOIN_DEADLINE));
        findings.change(
                registered && host.facts().unit("kubelet").active()
                        ? change.restarts("kubelet (containers keep running)")
                        : change);
    }

    /** Uses the time in which the control plane starts. */
    private static Change.Builder prefetch(ClusterSpec spec, Host host, HostProxy proxy) {
        List<String> images = new ArrayList<>(List.of(Images.pause(spec)));
        if (spec.kubeProxy().enabled()) {
            images.add(Images.kubernetes(spec, "kube-proxy"));
        }
        // ctr asks the registry itself, so containerd's proxy is not enough.
        Script script = proxy.into(Script.of(JoinPart.class, "prefetch").with("images", images), List.of());
        return Change.on(host.target(), "fetch images ahead of the join")
                .because("it is not a member")
                .follows(Stage.runtime(host))
                .then(RunScript.on(host.name(), script).within(PULL_DEADLINE));
    }

    /** A member still needs the CA's certificate, and no longer needs a token. */
    private static void planLeftovers(Situation situation, Host host, Findings findings) {
        Change.Builder change = Change.on(host.target(), "finish the join");
        if (host.facts().has(Layout.BOOTSTRAP_CONF)) {
            change.because(Layout.BOOTSTRAP_CONF + " still holds a token");
        }
        String ca = "";
        if (Certificates.at(host.facts(), Layout.CA).isEmpty()) {
            change.because(Layout.CA + " is missing or damaged");
            ca = Certificates.pem(
                    Membership.authority(situation.controlPlane().facts()).orElseThrow());
        }
        findings.change(change.provides(Stage.credentials(host))
                .then(RunScript.on(
                        host.name(), Script.of(JoinPart.class, "finish-join").with("ca_text", ca))));
    }

    private static void planTokens(Situation situation, boolean joining, Findings findings) {
        Change.Builder change = Change.on(Target.CLUSTER, "delete the join tokens");
        if (joining) {
            change.because("they are needed only for the joins").cleansUpAfter(JOINS_OVER);
        } else {
            situation.api().stream()
                    .flatMap(api -> api.joinTokens().stream())
                    .forEach(secret -> change.because("the Secret " + secret + " is left over"));
            change.follows(Stage.API);
        }
        Script delete = Scripts.api(JoinPart.class, "delete-tokens", situation)
                .with("description", KubeadmConfig.TOKEN_DESCRIPTION);
        findings.change(change.then(RunScript.on(situation.controlPlane().name(), delete)));
    }
}
