package dev.trueup.parts;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Milestone;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.facts.ProcessFact;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Images;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Gathers everything that differs about a static pod into one restart. Its manifest is compared with kubeadm's
 * rendering, and its process with the manifest and with the files that it reads.
 */
public final class StaticPodChange {
    private static final Duration PULL_AND_TRIAL = Duration.ofMinutes(20);
    private static final Duration STARTUP = Duration.ofMinutes(4);

    /** The controller manager reads many of its flags only once it has won the lease, which takes 15 seconds. */
    private static final Duration ELECTION = Duration.ofSeconds(22);

    private final StaticPod pod;
    private final Situation situation;
    private final Host host;
    private final Optional<ProcessFact> process;
    private final StaticPodState state;
    private final Change.Builder change;
    private final ManagedFiles files;
    private final List<String> ownFiles = new ArrayList<>();
    private final List<Script> beforeManifest = new ArrayList<>();
    private final List<Script> afterManifest = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();
    private final List<Step> afterwards = new ArrayList<>();
    private final Situation cluster;
    private Optional<String> takes = Optional.empty();
    private boolean filesLost;
    private boolean rewritesManifest;
    private boolean disturbs = true;

    public StaticPodChange(StaticPod pod, Situation situation, Host host) {
        this(
                pod,
                situation,
                host,
                (host.facts().staticPod(pod.name()).isPresent() ? "restart " : "start ") + pod.name());
    }

    public StaticPodChange(StaticPod pod, Situation situation, Host host, String title) {
        this.pod = pod;
        this.cluster = situation;
        this.situation = situation.on(host);
        this.host = host;
        this.process = host.facts().staticPod(pod.name());
        this.change = Change.on(host.target(), title);
        this.state = new StaticPodState(pod, situation.spec(), host.facts());
        this.files = new ManagedFiles(host);
        ownFiles.add(Layout.manifest(pod.name()));
    }

    public Change.Builder change() {
        return change;
    }

    /** Adds files that are restored along with the manifest, and returns the place to say what they should hold. */
    public ManagedFiles owns(List<String> paths) {
        ownFiles.addAll(paths);
        return files;
    }

    /** Keeps the last healthy files from being replaced by the present ones, however well the pod runs. */
    public void noteLostFiles() {
        filesLost = true;
    }

    public void beforeManifest(Script write) {
        beforeManifest.add(write);
    }

    public void afterManifest(Script write) {
        afterManifest.add(write);
    }

    /** Has the manifest written although it agrees with kubeadm's rendering. */
    public void rewriteManifest(String reason) {
        rewritesManifest = true;
        change.because(reason);
    }

    /** Overrides a variable of the script. */
    public void withVariable(String name, String value) {
        variables.put(name, value);
    }

    /** Gives the script the output of an earlier step. */
    public void taking(String name) {
        takes = Optional.of(name);
    }

    public void afterwards(Step step) {
        afterwards.add(step);
    }

    /** For a process that serves nobody now, and so need not wait for its turn. */
    public StaticPodChange disturbsNobody() {
        disturbs = false;
        return this;
    }

    /** Where a cluster is founded all start at once; elsewhere, one that fails must not take those that need it along. */
    public StaticPodChange after(Milestone needed) {
        if (cluster.isBorn() || !cluster.spec().isStacked() || !host.equals(cluster.controlPlane())) {
            change.follows(needed);
        }
        if (cluster.isBorn()) {
            change.provides(Stage.CONTROL_PLANE_TRIED);
        }
        return this;
    }

    public void plan(Findings findings, Milestone... provides) {
        boolean writesManifest = explainManifest(findings);
        boolean writes = files.explain(change).hasReasons();
        explainProcess(writesManifest);
        if (writesManifest && situation.facts().api().known().isPresent()) {
            situation.rendered(pod.name()).ifPresent(manifest -> change.then(new ManifestCheck(cluster, manifest)));
        }
        Trial trial = new Trial(situation.spec(), pod.name(), ownFiles, state.isInForce() && !filesLost);
        RunScript restart = RunScript.on(host.name(), trial.around(script(writes, writesManifest)))
                .within(PULL_AND_TRIAL);
        change.follows(Stage.program(host, "kubeadm"), Stage.preflight(host), Stage.credentials(host))
                .follows(Stage.runtime(host), Stage.kubelet(host))
                .provides(provides)
                .then(takes.map(restart::taking).orElse(restart));
        afterwards.forEach(change::then);
        if (!findings.change(change) && !(process.isPresent() && pod.isHealthy(host.facts()))) {
            Script evidence =
                    Scripts.watching(StaticPod.class, "show-static-pod").with("name", pod.name());
            findings.symptom(host.target(), pod.name() + " runs but is not healthy", host, evidence);
        }
    }

    /** Leaves the restart, if one is needed, to a later round. */
    public void defer(Findings findings, String after) {
        explainProcess(explainManifest(findings));
        if (files.explain(change).hasReasons()) {
            findings.defer(host.target(), pod.name(), after, StaticPod.disruption(pod.name()));
        }
    }

    private void explainProcess(boolean writesManifest) {
        if (process.isPresent()) {
            change.disrupts(disturbs ? StaticPod.disruption(pod.name()) : Disruption.NONE, pod.name());
            // Only these two have the host's CAs mounted.
            if (pod.equals(StaticPod.API_SERVER) || pod.equals(StaticPod.CONTROLLER_MANAGER)) {
                TrustStore.explainRestart(situation.spec(), host, process.get(), change);
            }
            if (!writesManifest) {
                state.unloaded().forEach(path -> change.because(path + " is written but not loaded"));
                change.diff(state.diffToManifest());
            }
        } else if (!writesManifest) {
            change.because("it is not running");
            if (disturbs && host.facts().unit("kubelet").active()) {
                change.restarts("kubelet, if it is holding " + pod.name() + " back");
            }
        }
    }

    private Script script(boolean writes, boolean writesManifest) {
        boolean manifestPending = !state.diffToManifest().isEmpty();
        List<Script> steps = new ArrayList<>(List.of(Script.of(StaticPod.class, "prepare-static-pod"), files.script()));
        steps.addAll(beforeManifest);
        steps.add(Script.of(StaticPod.class, "write-manifest"));
        steps.addAll(afterManifest);
        Script script = Script.of(StaticPod.class, "try-static-pod");
        for (Script earlier : steps.reversed()) {
            script = script.using(earlier);
        }
        script = Scripts.withPhases(Scripts.watching(script), situation.spec(), Scripts.circumstances(situation))
                .with("name", pod.name())
                .with("phase", writesManifest ? pod.phase() : "")
                .with("new_image", process.flatMap(_ -> newImage()).orElse(""))
                .with("writes_files", Boolean.toString(writes))
                .with("manifest_pending", Boolean.toString(manifestPending))
                .with(
                        "old_pid",
                        process.map(running -> Integer.toString(running.pid())).orElse(""))
                .with("patience", Long.toString(STARTUP.toSeconds()))
                .with("probation", Long.toString(pod.equals(StaticPod.CONTROLLER_MANAGER) ? ELECTION.toSeconds() : 0));
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            script = script.with(variable.getKey(), variable.getValue());
        }
        return script;
    }

    private Optional<String> newImage() {
        String present = Images.of(pod.manifest(host.facts()));
        return situation.rendered(pod.name()).map(Yaml::read).map(Images::of).filter(image -> !image.equals(present));
    }

    /** Says whether the manifest is to be written. */
    private boolean explainManifest(Findings findings) {
        String path = Layout.manifest(pod.name());
        if (!host.facts().has(path)) {
            change.because(path + " is missing");
            return true;
        }
        Optional<JsonNode> wanted =
                situation.rendered(pod.name()).map(Yaml::read).map(StaticPodChange::essence);
        if (wanted.isEmpty()) {
            findings.defer(host.target(), path, situation.renderingAwaited(), StaticPod.disruption(pod.name()));
            return rewritesManifest;
        }
        JsonNode present = essence(pod.manifest(host.facts()));
        if (ConfigTrees.same(present, wanted.get())) {
            return rewritesManifest;
        }
        change.because(path + " differs").diff(Diffs.unified(path, present, wanted.get()));
        return true;
    }

    private static JsonNode essence(JsonNode manifest) {
        // How an etcd member first joined is its own history, and no setting.
        if (Images.container(manifest).path("command") instanceof ArrayNode command) {
            command.removeIf(word -> word.asString("").matches("--initial-cluster(-state)?=.*"));
        }
        // Before 1.32 kubeadm writes the variables in a new order every time.
        if (Images.container(manifest).path("env") instanceof ArrayNode environment) {
            List<JsonNode> sorted = environment
                    .valueStream()
                    .sorted(Comparator.comparing(
                            variable -> variable.path("name").asString("")))
                    .toList();
            environment.removeAll().addAll(sorted);
        }
        return ConfigTrees.withoutPlaceholders(manifest);
    }
}
