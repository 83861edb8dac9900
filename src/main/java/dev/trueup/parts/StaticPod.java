package dev.trueup.parts;

import dev.trueup.engine.Await;
import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProcessFact;
import dev.trueup.facts.Watchlist;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * One of the control plane's static pods. Its manifest is compared with kubeadm's rendering, and its process with the
 * manifest and with the files that it reads.
 *
 * @param phase the words that name its phase of kubeadm init
 * @param healthUrl where {address} stands for the host's
 */
public record StaticPod(String name, String phase, String healthUrl) {
    public static final StaticPod ETCD = new StaticPod("etcd", "etcd local", "http://127.0.0.1:2381/health");
    public static final StaticPod API_SERVER =
            new StaticPod("kube-apiserver", "control-plane apiserver", "https://{address}:6443/readyz");
    public static final StaticPod CONTROLLER_MANAGER = new StaticPod(
            "kube-controller-manager", "control-plane controller-manager", "https://127.0.0.1:10257/healthz");
    public static final StaticPod SCHEDULER =
            new StaticPod("kube-scheduler", "control-plane scheduler", "https://127.0.0.1:10259/healthz");
    public static final List<StaticPod> ALL = List.of(ETCD, API_SERVER, CONTROLLER_MANAGER, SCHEDULER);

    private static final Duration PULL_AND_LOAD = Duration.ofMinutes(20);
    private static final Duration STARTUP = Duration.ofMinutes(4);

    public void watch(Watchlist watchlist) {
        watchlist.read(Layout.manifest(name));
    }

    /** Asks the health endpoints of several pods at once. */
    public static Script probe(List<StaticPod> pods) {
        return Scripts.healthProbe(
                pods.stream().map(pod -> pod.name + " " + pod.healthUrl).toList());
    }

    public boolean isHealthy(HostFacts host) {
        return host.lines("healthy").contains(name);
    }

    /** A missing node if there is no manifest, or it is not YAML. */
    public JsonNode manifest(HostFacts host) {
        return Yaml.read(host.text(Layout.manifest(name)).orElse(""));
    }

    /** The arguments with which it runs, or else would run. */
    public List<String> arguments(HostFacts host) {
        return host.staticPod(name).map(ProcessFact::arguments).orElseGet(() -> command(manifest(host)));
    }

    public Optional<String> flag(HostFacts host, String flag) {
        String prefix = "--" + flag + "=";
        return arguments(host).stream()
                .filter(argument -> argument.startsWith(prefix))
                .map(argument -> argument.substring(prefix.length()))
                .findFirst();
    }

    /** The certificates, keys and kubeconfigs that a command line names. */
    public static Set<String> inputs(List<String> arguments) {
        return arguments.stream()
                .map(argument -> argument.substring(argument.indexOf('=') + 1))
                .filter(value -> value.startsWith(Layout.CONFIG + "/"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public static Disruption disruption(String name) {
        return name.equals(ETCD.name) ? Disruption.QUORUM_MEMBER : Disruption.RESTART;
    }

    public void plan(Situation situation, Findings findings, Milestone... provides) {
        Host host = situation.controlPlane();
        Optional<ProcessFact> process = host.facts().staticPod(name);
        Change.Builder change = Change.on(host.target(), (process.isPresent() ? "restart " : "start ") + name);
        boolean write = explainManifest(situation, change, findings);
        boolean reloads = write;
        if (process.isEmpty() && !write) {
            change.because("it is not running");
            if (host.facts().unit("kubelet").active()) {
                change.restarts("kubelet, if it is holding " + name + " back");
            }
        } else if (process.isPresent()) {
            reloads |= !write && explainArguments(host.facts(), process.get(), change);
            host.facts()
                    .writtenSince(process.get(), inputs(process.get().arguments()))
                    .forEach(path -> change.because(path + " is written but not loaded"));
            change.disrupts(disruption(name), name);
        }
        String url = healthUrl.replace("{address}", host.address());
        String oldPid = process.map(running -> Integer.toString(running.pid())).orElse("");
        Script script = Scripts.phases(StaticPod.class, "load-static-pod", situation)
                .with("name", name)
                .with("phase", write ? phase : "")
                .with("new_image", process.flatMap(_ -> newImage(situation)).orElse(""))
                .with("url", url)
                .with("kubelet_reloads", Boolean.toString(reloads))
                .with("old_pid", oldPid);
        Script check = Scripts.watching(StaticPod.class, "await-static-pod")
                .with("name", name)
                .with("url", url)
                .with("old_pid", oldPid);
        change.follows(Stage.program(host, "kubeadm"), Stage.preflight(host), Stage.credentials(host))
                .follows(Stage.runtime(host), Stage.kubelet(host))
                .provides(provides)
                .then(RunScript.on(host.name(), script).within(PULL_AND_LOAD))
                .then(new Await(host.name(), check, STARTUP));
        if (!findings.change(change) && !isHealthy(host.facts())) {
            Script evidence =
                    Scripts.watching(StaticPod.class, "show-static-pod").with("name", name);
            findings.symptom(host.target(), name + " runs but is not healthy", host, evidence);
        }
    }

    private Optional<String> newImage(Situation situation) {
        String present = Images.of(manifest(situation.controlPlane().facts()));
        return situation.rendered(name).map(Yaml::read).map(Images::of).filter(image -> !image.equals(present));
    }

    /** Says whether the manifest is to be written. */
    private boolean explainManifest(Situation situation, Change.Builder change, Findings findings) {
        Host host = situation.controlPlane();
        String path = Layout.manifest(name);
        if (!host.facts().has(path)) {
            change.because(path + " is missing");
            return true;
        }
        Optional<JsonNode> wanted = situation.rendered(name).map(Yaml::read).map(ConfigTrees::withoutPlaceholders);
        if (wanted.isEmpty()) {
            findings.defer(host.target(), path, situation.renderingAwaited(), disruption(name));
            return false;
        }
        JsonNode present = ConfigTrees.withoutPlaceholders(manifest(host.facts()));
        if (ConfigTrees.same(present, wanted.get())) {
            return false;
        }
        change.because(path + " differs").diff(Diffs.unified(path, present, wanted.get()));
        return true;
    }

    /** Says whether the process is still the one of an earlier manifest. */
    private boolean explainArguments(HostFacts host, ProcessFact process, Change.Builder change) {
        List<String> wanted = command(manifest(host));
        if (wanted.isEmpty() || flags(wanted).equals(flags(process.arguments()))) {
            return false;
        }
        change.because(Layout.manifest(name) + " is written but not loaded")
                .diff(Diffs.unified(name, flags(process.arguments()), flags(wanted)));
        return true;
    }

    private static String flags(List<String> command) {
        return command.stream().skip(1).collect(Collectors.joining("\n"));
    }

    private static List<String> command(JsonNode manifest) {
        return manifest.at("/spec/containers/0/command")
                .valueStream()
                .map(word -> word.asString(""))
                .toList();
    }
}
