package dev.trueup.parts.kubelet;

import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.KubeletSettings;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.NodeIdentity;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.ManagedFiles;
import dev.trueup.parts.Membership;
import dev.trueup.parts.Nodes;
import dev.trueup.parts.Programs;
import dev.trueup.parts.Scripts;
import dev.trueup.parts.Services;
import dev.trueup.parts.Stage;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The kubelet's unit, configuration and flags, and that the running kubelet has loaded them. */
public final class KubeletPart implements Part {
    static final String UNIT = "kubelet";
    private static final String UNIT_FILE = "/etc/systemd/system/kubelet.service";

    /** Named like the one in the kubeadm package, which it thereby masks. */
    private static final String DROP_IN = UNIT_FILE + ".d/10-kubeadm.conf";

    static final String CONFIG = "/var/lib/kubelet/config.yaml";
    private static final String FLAGS = "/var/lib/kubelet/kubeadm-flags.env";
    private static final String INSTANCE = "/var/lib/kubelet/instance-config.yaml";
    private static final List<String> SERVING_PAIR =
            List.of("/var/lib/kubelet/pki/kubelet.crt", "/var/lib/kubelet/pki/kubelet.key");
    private static final List<String> INPUTS =
            List.of(UNIT_FILE, DROP_IN, CONFIG, FLAGS, "/etc/default/kubelet", "/etc/sysconfig/kubelet");
    private static final Duration STARTUP = Duration.ofSeconds(60);

    @Override
    public String name() {
        return "kubelet";
    }

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(UNIT_FILE, DROP_IN, CONFIG, FLAGS, INSTANCE).unit(UNIT).unit("systemd-resolved");
        SERVING_PAIR.forEach(watchlist::stat);
        INPUTS.forEach(watchlist::stat);
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return KubeletSettings.healthUrl(spec).map(url -> Scripts.healthProbe(List.of(UNIT + " " + url)));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        for (Host host : situation.hosts()) {
            KubeletLimits.refuseChanges(situation, host, wantedConfig(situation.spec(), host), findings);
            planService(situation, host, findings);
        }
        planRotation(situation, findings);
    }

    private static void planService(Situation situation, Host host, Findings findings) {
        ClusterSpec spec = situation.spec();
        HostFacts facts = host.facts();
        // A worker without credentials is started by its join.
        boolean runs =
                host.isControlPlane() || Membership.kubeletFlaw(situation, host).isEmpty();
        boolean active = facts.unit(UNIT).active();
        ManagedFiles files = files(situation, host);
        Change.Builder change = files.explain(Change.on(host.target(), title(runs, active)));
        if (runs) {
            change.because(Services.staleness(facts, UNIT, INPUTS));
            if (!change.hasReasons()) {
                refuseOverrides(host, findings);
            }
            if (active && !Programs.isCurrent(spec, host, UNIT)) {
                change.because("its program is replaced");
            }
            if (active && !Membership.isNewcomer(host) && Nodes.isMissing(situation, host)) {
                change.because("its Node is missing, and a kubelet registers only when it starts");
            }
        }
        if (hasBrokenServingPair(facts)) {
            change.because("half of its serving certificate and key is missing or empty")
                    .then(RunScript.on(host.name(), Script.of(KubeletPart.class, "drop-serving-pair")));
        }
        boolean restart = runs && change.hasReasons();
        Services.explainBoot(facts, UNIT, change);
        change.follows(Stage.packages(host), Stage.system(host), Stage.runtime(host), Stage.program(host, UNIT))
                .follows(Stage.credentials(host))
                .provides(Stage.kubelet(host))
                .then(RunScript.on(host.name(), Services.activate(UNIT, files, restart)));
        if (restart) {
            Services.reviveFirst(host, UNIT, change.then(awaitHealth(spec, host)));
        }
        boolean well = KubeletSettings.healthUrl(spec).isEmpty()
                || facts.lines("healthy").contains(UNIT);
        if (!findings.change(change) && runs && !well) {
            findings.symptom(host.target(), "the kubelet runs but is not healthy", host, Scripts.unitLog(UNIT));
        }
    }

    /** With our files right and loaded, only somebody else's can be the cause, and no restart would help. */
    private static void refuseOverrides(Host host, Findings findings) {
        Map<String, String> wanted = KubeletSettings.ownFlags(Scripts.identity(host));
        wanted.put("config", CONFIG);
        host.facts()
                .unit(UNIT)
                .process()
                // Between systemd's fork and the exec, the process is not the kubelet yet.
                .filter(process -> process.executable().endsWith("/" + UNIT))
                .ifPresent(process -> wanted.forEach((flag, value) -> {
                    String prefix = "--" + flag + "=";
                    Optional<String> last = process.arguments().reversed().stream()
                            .filter(argument -> argument.startsWith(prefix))
                            .findFirst();
                    if (!last.equals(Optional.of(prefix + value))) {
                        findings.refuse(
                                host.target(),
                                "its kubelet runs without " + prefix + value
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

    private static ManagedFiles files(Situation situation, Host host) {
        ClusterSpec spec = situation.spec();
        String program = Programs.path(spec, host, UNIT);
        NodeIdentity node = Scripts.identity(host);
        JsonNode config = wantedConfig(spec, host);
        ManagedFiles files = new ManagedFiles(host)
                .want(
                        UNIT_FILE,
                        Resources.text(KubeletPart.class, "kubelet.service").replace("@KUBELET@", program))
                .want(
                        DROP_IN,
                        Resources.text(KubeletPart.class, "10-kubeadm.conf").replace("@KUBELET@", program))
                .want(
                        CONFIG,
                        ManagedFiles.HEADER + Yaml.write(config),
                        present -> ConfigTrees.same(essence(present), KubeletSettings.essence(config)),
                        text -> essence(text).isObject() ? Yaml.show(essence(text)) : text)
                .want(
                        FLAGS,
                        KubeletSettings.flagsFile(spec, node),
                        present -> KubeletSettings.flagsMatch(present, node));
        if (spec.release().hasInstanceConfig()) {
            files.want(INSTANCE, KubeletSettings.instanceFile(), present -> present.contains(Layout.CRI_SOCKET));
        }
        return files;
    }

    private static JsonNode wantedConfig(ClusterSpec spec, Host host) {
        return KubeletSettings.forNode(
                spec, host.facts().unit("systemd-resolved").active());
    }

    private static JsonNode essence(String text) {
        return KubeletSettings.essence(Yaml.read(text));
    }

    private static Await awaitHealth(ClusterSpec spec, Host host) {
        Script script = Scripts.watching(KubeletPart.class, "await-kubelet")
                .with("url", KubeletSettings.healthUrl(spec).orElse(""));
        return new Await(host.name(), script, STARTUP);
    }

    /** kubeadm's kubelet-finalize: without it the control plane's kubelet is locked out after a year. */
    private static void planRotation(Situation situation, Findings findings) {
        Host host = situation.controlPlane();
        if (Membership.hasSeenApi(host)
                && Membership.kubeletFlaw(situation, host).isEmpty()) {
            return;
        }
        Change.Builder change = Change.on(host.target(), "let the kubelet rotate its certificate")
                .because(Layout.KUBELET_CONF + " does not use a rotating one yet")
                .follows(Stage.API, Stage.kubelet(host), Stage.credentials(host), Stage.program(host, "kubeadm"))
                .provides(Stage.joined(host))
                .then(RunScript.on(host.name(), Scripts.phases(KubeletPart.class, "finalize", situation)))
                .then(awaitHealth(situation.spec(), host));
        findings.change(
                host.facts().unit(UNIT).active() ? change.restarts("kubelet (containers keep running)") : change);
    }
}
