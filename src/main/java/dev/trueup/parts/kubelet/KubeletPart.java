package dev.trueup.parts.kubelet;

import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Part;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ProgramFact;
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
import dev.trueup.release.KubernetesVersion;
import dev.trueup.remote.Resources;
import dev.trueup.remote.Script;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.HostSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The kubelet's unit, configuration and flags, and that the running kubelet has loaded them. */
public final class KubeletPart implements Part {
    private static final String UNIT = "kubelet";
    private static final String UNIT_FILE = "/etc/systemd/system/kubelet.service";

    /** Named like the one in the kubeadm package, which it thereby masks. */
    private static final String DROP_IN = UNIT_FILE + ".d/10-kubeadm.conf";

    private static final String CONFIG = "/var/lib/kubelet/config.yaml";
    private static final String FLAGS = "/var/lib/kubelet/kubeadm-flags.env";
    private static final String INSTANCE = "/var/lib/kubelet/instance-config.yaml";
    private static final Duration STARTUP = Duration.ofSeconds(60);

    @Override
    public void watch(ClusterSpec spec, HostSpec host, Watchlist watchlist) {
        watchlist.read(UNIT_FILE, DROP_IN, CONFIG, FLAGS, INSTANCE).unit(UNIT).unit("systemd-resolved");
    }

    @Override
    public Optional<Script> probe(ClusterSpec spec, HostSpec host) {
        return KubeletSettings.healthUrl(spec).map(url -> Scripts.healthProbe(List.of(UNIT + " " + url)));
    }

    @Override
    public void plan(Situation situation, Findings findings) {
        for (Host host : situation.hosts()) {
            refuseDisruptive(situation, host, findings);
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
            change.because(Services.staleness(facts, UNIT, List.of(UNIT_FILE, DROP_IN, CONFIG, FLAGS)));
            if (active && !Programs.isCurrent(spec, host, UNIT)) {
                change.because("its program is replaced");
            }
            if (active && !Membership.isNewcomer(host) && Nodes.isMissing(situation, host)) {
                change.because("its Node is missing, and a kubelet registers only when it starts");
            }
        }
        boolean restart = runs && change.hasReasons();
        Services.explainBoot(facts, UNIT, change);
        change.follows(Stage.packages(host), Stage.system(host), Stage.runtime(host), Stage.program(host, UNIT))
                .follows(Stage.credentials(host), Stage.preflight(host))
                .provides(Stage.kubelet(host))
                .then(RunScript.on(host.name(), Services.activate(UNIT, files, restart)));
        if (restart) {
            change.then(awaitHealth(spec, host));
        }
        if (restart && active) {
            change.restarts("kubelet (containers keep running)");
        }
        boolean well = KubeletSettings.healthUrl(spec).isEmpty()
                || facts.lines("healthy").contains(UNIT);
        if (!findings.change(change) && runs && !well) {
            findings.symptom(host.target(), "the kubelet runs but is not healthy", host, Scripts.unitLog(UNIT));
        }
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

    /** Changes that a restart does not carry out, on a node that may have pods. */
    private static void refuseDisruptive(Situation situation, Host host, Findings findings) {
        if (!Membership.hasSeenApi(host)) {
            return;
        }
        Optional<String> running = situation
                .api()
                .flatMap(api -> api.node(host.name()))
                .map(NodeFact::kubeletVersion)
                .or(() -> host.facts().program(UNIT).flatMap(ProgramFact::version));
        running.flatMap(KubernetesVersion::parse)
                .filter(version -> !version.equals(situation.spec().kubernetes()))
                .ifPresent(version -> findings.refuse(
                        host.target(), Programs.versionRefusal(situation.spec(), "its kubelet", version.toString())));

        JsonNode present = Yaml.read(host.facts().text(CONFIG).orElse(""));
        JsonNode wanted = wantedConfig(situation.spec(), host);
        Map<String, String> defaults = new TreeMap<>(
                Map.of("cgroupDriver", "cgroupfs", "cpuManagerPolicy", "none", "memoryManagerPolicy", "None"));
        boolean inForce = present.has("kind")
                && host.facts().lines("healthy").contains(UNIT)
                && Services.staleness(host.facts(), UNIT, List.of(CONFIG)).isEmpty();
        defaults.forEach((key, fallback) -> {
            String now = present.path(key).asString(fallback);
            if (inForce && !now.equals(wanted.path(key).asString(fallback))) {
                findings.refuse(
                        host.target(),
                        "its kubelet runs with %s: %s, and changing that needs a drain; drain it, then run trueup reset --limit %s and apply"
                                .formatted(key, now, host.name()));
            }
        });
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
