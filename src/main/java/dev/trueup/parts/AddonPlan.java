package dev.trueup.parts;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Failure;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.kubeadm.Layout;
import dev.trueup.remote.Result;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Brings an add-on's objects and pods up to date, in one change and so with one restart. */
public final class AddonPlan {
    private static final Duration RENDERING = Duration.ofMinutes(1);

    private final AddonDesign design;
    private final Addon addon;
    private final Situation situation;
    private final ApiFacts api;

    private AddonPlan(AddonDesign design, Situation situation, ApiFacts api) {
        this.design = design;
        this.addon = design.addon();
        this.situation = situation;
        this.api = api;
    }

    /**
     * Says whether the add-on needs work, now or later.
     *
     * @param order adds the milestones that the change follows and provides
     */
    public static boolean plan(
            AddonDesign design, Situation situation, Findings findings, UnaryOperator<Change.Builder> order) {
        String name = design.addon().name();
        Optional<ApiFacts> api = situation.api();
        if (api.isEmpty()) {
            findings.defer(Target.CLUSTER, name, "the API answers", Disruption.RESTART);
            return true;
        }
        if (Versions.isControlPlaneBehind(situation)) {
            findings.defer(Target.CLUSTER, name, Versions.controlPlaneAwaited(situation), Disruption.RESTART);
            return true;
        }
        AddonPlan plan = new AddonPlan(design, situation, api.get());
        Optional<String> rendering = situation.rendered(design.addon().source());
        if (rendering.isPresent()) {
            if (plan.hasStalePodOutOfReach()) {
                findings.defer(
                        Target.CLUSTER, name + "'s older pods", "their nodes run pods again", Disruption.RESTART);
            }
            return findings.change(order.apply(plan.update(rendering.get()).follows(Stage.PULLS)));
        }
        if (!design.addon().present(api.get()).isEmpty()) {
            findings.defer(Target.CLUSTER, name, situation.renderingAwaited(), Disruption.RESTART);
        }
        findings.change(order.apply(plan.complete()));
        return true;
    }

    /** Creates what is missing from a rendering that can be had only once kubeadm is installed. */
    private Change.Builder complete() {
        Host controlPlane = situation.controlPlane();
        Script print = Scripts.phases(Addon.class, "print-addon", situation).with("addon", addon.source());
        return begin("install").follows(Stage.program(controlPlane, "kubeadm")).then(context -> {
            Result printed = context.shell(controlPlane.name()).read(print, RENDERING);
            List<AddonWrite> writes =
                    AddonWrite.needed(
                                    design,
                                    Failure.unlessSucceeded(print, printed).stdout(),
                                    api)
                            .stream()
                            .filter(AddonWrite::creates)
                            .toList();
            new AddonRollout(design, situation, api)
                    .unguarded(writes, List.of())
                    .run(context);
        });
    }

    private Change.Builder update(String rendering) {
        List<AddonWrite> writes = AddonWrite.needed(design, rendering, api);
        Change.Builder change = begin(writes.isEmpty() ? "restart" : "update");
        writes.stream()
                .filter(write -> !write.creates())
                .forEach(write -> change.because(write.ref() + " differs").diff(write.diff()));
        List<PodFact> pods = replaceablePods();
        Map<PodFact, String> stale = new LinkedHashMap<>();
        Map<String, Instant> inputs = inputs();
        pods.forEach(pod -> staleness(pod, inputs).ifPresent(reason -> stale.put(pod, reason)));
        List<PodFact> outdated = pods;
        if (writes.stream().noneMatch(AddonWrite::outdatesPods)) {
            outdated = List.copyOf(stale.keySet());
            change.because(stale.values());
        }
        if (!change.hasReasons()) {
            return change;
        }
        if (!outdated.isEmpty() || writes.stream().anyMatch(write -> !write.creates() && write.outdatesPods())) {
            change.restarts(addon.name() + " pods");
        }
        boolean proven = stale.isEmpty() && pods.stream().allMatch(PodFact::ready);
        new AddonRollout(design, situation, api).steps(writes, outdated, proven).forEach(change::then);
        return change;
    }

    private Change.Builder begin(String verb) {
        List<ObjectRef> present = addon.present(api);
        if (present.isEmpty()) {
            return Change.on(Target.CLUSTER, "install " + addon.name()).because("none of its objects exists");
        }
        List<String> missing = addon.objects().stream()
                .filter(ref -> !present.contains(ref))
                .map(ref -> ref + " is missing")
                .toList();
        return Change.on(Target.CLUSTER, (missing.isEmpty() ? verb : "repair") + " " + addon.name())
                .because(missing);
    }

    /** Broken pods come first: replacing them costs nothing, and a rerun of a bad setting breaks no other. */
    private List<PodFact> replaceablePods() {
        return api.podsOf(addon.app()).stream()
                .filter(pod ->
                        !pod.terminating() && api.object(addon.workload()).isPresent())
                .filter(pod -> pod.name().startsWith(addon.name() + "-"))
                .filter(pod -> Addon.canReplacePods(situation, api, pod.node()))
                .sorted(Comparator.comparing(PodFact::ready).thenComparing(PodFact::node))
                .toList();
    }

    private boolean hasStalePodOutOfReach() {
        Map<String, Instant> inputs = inputs();
        return addon.livePods(situation, api)
                .filter(pod -> !pod.node().isEmpty() && !Addon.canReplacePods(situation, api, pod.node()))
                .anyMatch(pod -> staleness(pod, inputs).isPresent());
    }

    private Optional<String> staleness(PodFact pod, Map<String, Instant> inputs) {
        return inputs.entrySet().stream()
                .filter(input -> pod.created().isBefore(input.getValue()))
                .findFirst()
                .map(input -> input.getKey() + " is newer than " + pod.name())
                .or(() -> api.object(ObjectRef.system("Pod", pod.name()))
                        .flatMap(design::flaw)
                        .map(flaw -> pod.name() + " " + flaw));
    }

    /** What a pod takes in only once: its configuration, its template, and what stands behind its token. */
    private Map<String, Instant> inputs() {
        Map<String, Instant> inputs = new LinkedHashMap<>();
        api.object(addon.config())
                .filter(design::restartsFor)
                .ifPresent(config -> inputs.put(addon.config().toString(), WriteTimes.of(config, "data")));
        api.object(addon.workload())
                .filter(workload -> AddonRollout.isHeld(workload) && Addon.hasOutdatedPods(workload))
                .ifPresent(workload -> inputs.put(addon.workload().toString(), WriteTimes.of(workload, "spec")));
        ObjectRef account = ObjectRef.system("ServiceAccount", addon.name());
        api.object(account).ifPresent(object -> {
            inputs.put(account.toString(), WriteTimes.of(object, "data"));
            HostFacts controlPlane = situation.controlPlane().facts();
            controlPlane
                    .file(Layout.key("sa"))
                    .map(FileFact::modified)
                    .filter(time -> time.isBefore(controlPlane.system().now()))
                    .ifPresent(time -> inputs.put(Layout.key("sa"), time.minusSeconds(1)));
        });
        return inputs;
    }
}
