package dev.trueup.parts;

import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The steps that write an add-on's objects and replace its pods. Each runs on the control plane, and puts the last
 * healthy objects back by itself if a new pod does not work, so that this happens even when trueup has been killed.
 */
public record AddonRollout(AddonDesign design, Situation situation, ApiFacts api) {
    private static final Duration DEADLINE = Duration.ofMinutes(15);

    /** Whether a DaemonSet leaves it to others to replace its pods, as it does while trueup is at it. */
    static boolean isHeld(JsonNode workload) {
        return workload.at("/spec/updateStrategy/type").asString("").equals("OnDelete");
    }

    /** @param proven the live objects are what the pods run on, and all pods are ready */
    List<Step> steps(List<AddonWrite> writes, List<PodFact> outdated, boolean proven) {
        Addon addon = design.addon();
        if (api.object(addon.workload()).isEmpty()) {
            return List.of(unguarded(writes, List.of()));
        }
        if (addon.runsOnEveryNode()) {
            return outdated.isEmpty() ? List.of(unguarded(writes, outdated)) : byNode(writes, outdated, proven);
        }
        boolean serves = addon.livePods(situation, api).anyMatch(PodFact::ready);
        boolean rolls = !outdated.isEmpty()
                || writes.stream().anyMatch(write -> write.ref().equals(addon.workload()));
        return List.of(serves && rolls ? byController(writes, outdated, proven) : unguarded(writes, outdated));
    }

    /** For when no pod that works is at stake. */
    Step unguarded(List<AddonWrite> writes, List<PodFact> doomed) {
        return run(design.addon()
                .script("put-addon", situation)
                .with("updates", lines(writes.stream()))
                .with("doomed", names(doomed)));
    }

    /** Deletes some pods of a DaemonSet, and waits until it has one that works on each of the nodes. */
    public Step revive(List<PodFact> doomed, List<String> nodes) {
        return run(daemons("revive-daemons", doomed, nodes));
    }

    /** The DaemonSet's controller would go on past a pod that is ready but broken, so it is held back meanwhile. */
    private List<Step> byNode(List<AddonWrite> writes, List<PodFact> outdated, boolean proven) {
        ObjectNode workload = workloadAfter(writes);
        ObjectNode hold = Yaml.object().put("type", "OnDelete");
        int width = situation.spec().rollout().atOnce(api.nodes().size());
        List<Step> steps = new ArrayList<>();
        for (int start = 0, end = 1; start < outdated.size(); start = end, end += width) {
            List<PodFact> batch = outdated.subList(start, Math.min(end, outdated.size()));
            steps.add(run(daemons(
                            "roll-daemons",
                            batch,
                            batch.stream().map(PodFact::node).toList())
                    .with("updates", start == 0 ? lines(writes, withStrategy(workload, hold)) : List.of())
                    .with("fallback", start == 0 ? fallback(live -> withStrategy(live, hold)) : List.of())
                    .with("proven", Boolean.toString(proven && start == 0))
                    .with("resume", resume(workload))
                    .with("last", Boolean.toString(end >= outdated.size()))));
        }
        return steps;
    }

    private Step byController(List<AddonWrite> writes, List<PodFact> outdated, boolean proven) {
        ObjectNode workload = workloadAfter(writes);
        ObjectNode written = workload.deepCopy();
        if (!outdated.isEmpty()) {
            written.withObject("/spec/template/metadata/annotations")
                    .put(
                            "kubectl.kubernetes.io/restartedAt",
                            situation.controlPlane().facts().system().now().toString());
        }
        // kubeadm's strategy would end a lone pod before its successor is ready.
        if (workload.at("/spec/replicas").asInt(1) == 1) {
            ObjectNode surge = Yaml.object().put("type", "RollingUpdate");
            surge.putObject("rollingUpdate").put("maxUnavailable", 0).put("maxSurge", 1);
            written = withStrategy(written, surge);
        }
        return run(design.addon()
                .script("roll-deployment", situation)
                .with("updates", lines(writes, written))
                .with("fallback", fallback(UnaryOperator.identity()))
                .with("proven", Boolean.toString(proven))
                .with("resume", resume(workload)));
    }

    private Script daemons(String script, List<PodFact> doomed, List<String> nodes) {
        return design.addon()
                .script(script, situation)
                .with("doomed", names(doomed))
                .with("nodes", String.join(" ", nodes))
                .with("health_port", design.healthPort().map(String::valueOf).orElse(""));
    }

    private ObjectNode workloadAfter(List<AddonWrite> writes) {
        ObjectRef workload = design.addon().workload();
        return writes.stream()
                .filter(write -> write.ref().equals(workload))
                .findFirst()
                .orElseGet(() -> AddonWrite.restoring(api.object(workload).orElseThrow()))
                .object();
    }

    /** The writes, with this in the workload's place. */
    private List<String> lines(List<AddonWrite> writes, ObjectNode workload) {
        return lines(Stream.concat(
                writes.stream()
                        .filter(write -> !write.ref().equals(design.addon().workload())),
                Stream.of(new AddonWrite(workload, false, "", false))));
    }

    private static List<String> lines(Stream<AddonWrite> writes) {
        return writes.map(AddonWrite::line).toList();
    }

    private List<String> fallback(UnaryOperator<ObjectNode> adjustWorkload) {
        List<AddonWrite> config = api.object(design.addon().config()).map(AddonWrite::restoring).stream()
                .toList();
        return lines(config, adjustWorkload.apply(workloadAfter(List.of())));
    }

    private String strategyField() {
        return design.addon().runsOnEveryNode() ? "updateStrategy" : "strategy";
    }

    private ObjectNode withStrategy(ObjectNode workload, ObjectNode strategy) {
        ObjectNode copy = workload.deepCopy();
        copy.withObject("/spec").set(strategyField(), strategy);
        return copy;
    }

    /** A JSON patch that gives the workload its own strategy back. */
    private String resume(ObjectNode workload) {
        ArrayNode patch = Yaml.object().arrayNode();
        patch.addObject()
                .put("op", "replace")
                .put("path", "/spec/" + strategyField())
                .set("value", workload.path("spec").path(strategyField()));
        return patch.toString();
    }

    private static String names(List<PodFact> pods) {
        return pods.stream().map(PodFact::name).collect(Collectors.joining(" "));
    }

    private Step run(Script script) {
        return RunScript.on(situation.controlPlane().name(), script).within(DEADLINE);
    }
}
