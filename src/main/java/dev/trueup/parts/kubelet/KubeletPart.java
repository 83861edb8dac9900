package dev.trueup.parts.kubelet;

import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.KubeletSettings;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.Joining;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Programs;
import dev.trueup.parts.ProxyVariables;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Services;
import dev.trueup.parts.Stage;
import dev.trueup.parts.StaticPod;
import dev.trueup.parts.Trial;
import dev.trueup.parts.TrustStore;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The kubelet's unit, configuration and flags, and that the running kubelet has loaded them. */
public final class KubeletPart implements Part {
    static final String UNIT = "kubelet";
    private static final List<String> SERVING_PAIR =
            List.of("/var/lib/kubelet/pki/kubelet.crt", "/var/lib/kubelet/pki/kubelet.key");
    private static final Duration PROBATION = Duration.ofSeconds(4);
    private static final Duration STARTUP = Duration.ofSeconds(60);

    @Override
    public String name() {
        return "kubelet";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        KubeletFiles.watch(watchlist.unit(UNIT));
        SERVING_PAIR.forEach(watchlist::stat);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return Optional.of(Script.of(KubeletPart.class, "probe-kubelet").using(healthCheck()));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        Map<String, String> proxy = ProxyVariables.of(situation);
        for (Host host : situation.hosts()) {
            Situation own = situation.with(situation.spec().forKubelet(host.spec()));
            KubeletLimits.refuseChanges(host, KubeletFiles.wantedConfig(own, host), findings);
            planService(own, host, proxy, findings);
        }
        situation.controlPlanes().forEach(host -> planRotation(situation.on(host), findings));
    }

    private static void planService(Situation situation, Host host, Map<String, String> proxy, Findings findings) {
        ClusterSpec spec = situation.spec();
        HostFacts facts = host.facts();
        // A worker without credentials is started by its join.
        boolean standalone = Joining.runsStandalone(situation, host);
        if (!host.spec().isNode()
                && situation.api().isEmpty()
                && facts.has(Layout.KUBELET_CONF)
                && facts.unit(UNIT).active()) {
            // Cut off from the API, the kubelet of a former Node would end its pods without a drain.
            findings.defer(host.target(), "its kubelet", "the API answers", Disruption.RESTART);
            return;
        }
        boolean runs = host.isControlPlane()
                || standalone
                || Membership.kubeletFlaw(situation, host).isEmpty();
        boolean active = facts.unit(UNIT).active();
        boolean healthy = facts.lines("healthy").contains(UNIT);
        ManagedFiles files = KubeletFiles.compare(situation, host, proxy);
        List<String> staleness = KubeletFiles.staleness(facts);
        Change.Builder change = files.explain(Change.on(host.target(), title(runs, active)));
        if (runs) {
            if (!change.because(staleness).hasReasons()) {
                refuseOverrides(spec, host, findings);
                KubeletFiles.PROXY.examine(host, proxy, findings);
            }
            facts.unit(UNIT).process().ifPresent(process -> TrustStore.explainRestart(spec, host, process, change));
            if (active && !Programs.isCurrent(spec, host, UNIT)) {
                change.because("its program is replaced");
            }
            if (active && !standalone && Membership.hasSeenApi(host) && Nodes.isMissing(situation, host)) {
                change.because("its Node is missing, and a kubelet registers only when it starts");
            }
        }
        if (hasBrokenServingPair(facts)) {
            change.because("half of its serving certificate and key is missing or empty")
                    .then(RunScript.on(host.name(), Script.of(KubeletPart.class, "drop-serving-pair")));
        }
        if (runs && change.hasReasons()) {
            Trial trial = new Trial(
                    spec, UNIT, KubeletFiles.OWN, healthy && staleness.isEmpty() && KubeletFiles.areThere(facts));
            Services.reviveFirst(
                    host, UNIT, change.then(Services.tryOut(host, trial, files, healthCheck(), PROBATION)));
            if (active) {
                change.provides(Stage.KUBELETS_TRIED);
            }
        } else {
            change.then(RunScript.on(host.name(), Services.activate(UNIT, files, false)));
        }
        Services.explainBoot(facts, UNIT, change);
        change.follows(Stage.packages(host), Stage.system(host), Stage.runtime(host), Stage.program(host, UNIT))
                .follows(Stage.credentials(host), Stage.drained(host))
                .provides(Stage.kubelet(host));
        if (active) {
            change.follows(Stage.DNS_FOR_PODS);
        }
        if (!findings.change(change) && runs && !healthy) {
            findings.symptom(host.target(), "the kubelet runs but is not healthy", host, Scripts.unitLog(UNIT));
        }
    }

    /** With our files right and loaded, only somebody else's can be the cause, and no restart would help. */
    private static void refuseOverrides(ClusterSpec spec, Host host, Findings findings) {
        Map<String, String> wanted = KubeletSettings.ownFlags(spec, Scripts.identity(host));
        wanted.put("config", KubeletFiles.CONFIG);
        host.facts()
                .unit(UNIT)
                .process()
                // Between systemd's fork and the exec, the process is not the kubelet yet.
                .filter(process -> process.executable().endsWith("/" + UNIT))
                .ifPresent(process -> wanted.forEach((flag, value) -> {
                    if (!StaticPod.flag(process.arguments(), flag).equals(Optional.of(value))) {
                        findings.refuse(
                                host.target(),
                                "its kubelet runs without --" + flag + "=" + value
                                        + "; remove what overrides it from KUBELET_EXTRA_ARGS or a drop-in, and restart it");
                    }
                }));
    }

    /** What a power cut leaves of files that the kubelet never syncs; it then exits at every start. */
    private static boolean hasBrokenServingPair(HostFacts host) {
        long present = SERVING_PAIR.stream().filter(host::has).count();
        long sound = SERVING_PAIR.stream()
                .flatMap(path -> host.file(path).stream())
                .filter(file -> file.size() > 0)
                .count();
        return present > 0 && sound < SERVING_PAIR.size();
    }

    private static String title(boolean runs, boolean active) {
        if (!runs) {
            return "configure the kubelet";
        }
        return active ? "reconfigure the kubelet" : "start the kubelet";
    }

    /** Gives a script {@code serves}, which says whether the kubelet is healthy, and {@code explain}. */
    public static Script healthCheck() {
        return Script.of(KubeletPart.class, "check-kubelet");
    }

    /** kubeadm's kubelet-finalize: without it the control plane's kubelet is locked out after a year. */
    private static void planRotation(Situation situation, Findings findings) {
        Host host = situation.controlPlane();
        if (Membership.hasSeenApi(host)
                && Membership.kubeletFlaw(situation, host).isEmpty()) {
            return;
        }
        // The controller manager that signs it may be about to get new credentials too.
        Optional<String> awaited = Joining.awaited(situation, host)
                .or(() -> Optional.of("its certificates are replaced").filter(_ -> Membership.hasSeenApi(host)));
        if (awaited.isPresent()) {
            findings.defer(host.target(), "its kubelet's certificate", awaited.get(), Disruption.RESTART);
            return;
        }
        Change.Builder change = Change.on(host.target(), "let the kubelet rotate its certificate")
                .because(Layout.KUBELET_CONF + " does not use a rotating one yet")
                .follows(
                        Stage.API,
                        Stage.ENDPOINT,
                        Stage.JOINABLE,
                        Stage.kubelet(host),
                        Stage.credentials(host),
                        Stage.program(host, "kubeadm"))
                .provides(Stage.joined(host))
                .then(RunScript.on(host.name(), Scripts.phases(KubeletPart.class, "finalize", situation)))
                .then(new Await(
                        host.name(),
                        Scripts.watching(KubeletPart.class, "await-kubelet").using(healthCheck()),
                        STARTUP));
        findings.change(
                host.facts().unit(UNIT).active() ? change.restarts("kubelet (containers keep running)") : change);
    }
}
