package dev.trueup.parts;

import dev.trueup.engine.Change;
import dev.trueup.engine.Disruption;
import dev.trueup.engine.Findings;
import dev.trueup.engine.Host;
import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.engine.Target;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.FileFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.PodFact;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.remote.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One of kubeadm's add-ons. Each of its objects is compared with kubeadm's rendering, and repaired on its own. */
public record Addon(String phase, String app, List<ObjectRef> objects) {
    private static final Duration ROLLOUT = Duration.ofMinutes(5);

    /**
     * Plans the objects, and says whether any needs work.
     *
     * @param manage trims a rendered object, given the live one, to the fields that trueup answers for
     * @param keep a patch that carries the rest of the Deployment over when it is replaced; may be empty
     */
    public boolean plan(Situation situation, Findings findings, BiConsumer<ObjectNode, JsonNode> manage, String keep) {
        Optional<ApiFacts> api = situation.api();
        if (api.isEmpty()) {
            findings.defer(Target.CLUSTER, phase, "the API answers", Disruption.RESTART);
            return true;
        }
        List<ObjectRef> missing =
                objects.stream().filter(ref -> api.get().object(ref).isEmpty()).toList();
        boolean fresh = missing.size() == objects.size();
        Change.Builder change = Change.on(Target.CLUSTER, (fresh ? "install " : "repair ") + phase);
        if (fresh) {
            change.because("none of its objects exists");
        } else {
            missing.forEach(ref -> change.because(ref + " is missing"));
        }
        if (!fresh && situation.rendered(phase).isEmpty()) {
            findings.defer(Target.CLUSTER, phase, situation.renderingAwaited(), Disruption.RESTART);
        }
        List<String> differing = new ArrayList<>();
        for (JsonNode rendered : Yaml.readAll(situation.rendered(phase).orElse(""))) {
            ObjectRef ref = ObjectRef.of(rendered);
            api.get()
                    .object(ref)
                    .flatMap(live -> difference(rendered, live, manage))
                    .ifPresent(diff -> {
                        differing.add(ref.kind());
                        change.because(ref + " differs").diff(diff);
                    });
        }
        Set<String> touched = new HashSet<>(differing);
        missing.forEach(ref -> touched.add(ref.kind()));
        if (!api.get().podsOf(app).isEmpty()
                && !Collections.disjoint(touched, Set.of("DaemonSet", "Deployment", "ConfigMap", "ServiceAccount"))) {
            change.restarts(phase + " pods");
        }
        Host controlPlane = situation.controlPlane();
        Script script = Scripts.phases(Addon.class, "put-addon", situation)
                .with("addon", phase)
                .with("keep", keep)
                .with("create", missing.stream().map(ObjectRef::kind).toList())
                .with("replace", differing);
        return findings.change(change.follows(Stage.API, Stage.program(controlPlane, "kubeadm"))
                .then(RunScript.on(controlPlane.name(), script)));
    }

    private static Optional<String> difference(
            JsonNode rendered, JsonNode live, BiConsumer<ObjectNode, JsonNode> manage) {
        ObjectNode wanted = (ObjectNode) rendered.deepCopy();
        wanted.withObject("/metadata").remove(List.of("creationTimestamp", "resourceVersion"));
        wanted.remove("status");
        manage.accept(wanted, live);
        ObjectNode present = (ObjectNode) ConfigTrees.project(live, wanted);
        // An added selector is the usual way to switch an add-on off by hand, so it counts although it only adds.
        if (present.at("/spec/template/spec") instanceof ObjectNode pod && pod.has("nodeSelector")) {
            pod.set("nodeSelector", live.at("/spec/template/spec/nodeSelector"));
        }
        return ConfigTrees.same(present, wanted)
                ? Optional.empty()
                : Optional.of(Diffs.unified(ObjectRef.of(rendered).toString(), present, wanted));
    }

    /**
     * Plans the replacement of pods that are older than something that they take in only once: their configuration, or
     * the ServiceAccount and key behind their token. Says whether there are any.
     *
     * @param check shows, given its host, that a new pod works
     */
    public boolean planRestart(
            Situation situation, Findings findings, Set<String> kindsReadOnce, Function<String, Optional<Step>> check) {
        ApiFacts api = situation.api().orElseThrow();
        Host controlPlane = situation.controlPlane();
        Map<String, Instant> inputs = new LinkedHashMap<>();
        objects.stream()
                .filter(ref -> kindsReadOnce.contains(ref.kind()))
                .forEach(ref -> api.object(ref).ifPresent(object -> inputs.put(ref.toString(), lastWritten(object))));
        controlPlane
                .facts()
                .file(Layout.key("sa"))
                .map(FileFact::modified)
                .filter(time -> time.isBefore(controlPlane.facts().system().now()))
                .ifPresent(time -> inputs.put(Layout.key("sa"), time.minusSeconds(1)));

        Change.Builder change = Change.on(Target.CLUSTER, "restart " + phase);
        livePods(situation, api)
                .forEach(pod -> inputs.entrySet().stream()
                        .filter(input -> pod.created().isBefore(input.getValue()))
                        .findFirst()
                        .ifPresent(input -> {
                            Script script = Scripts.api(Addon.class, "replace-pod", situation)
                                    .with("app", app)
                                    .with("pod", pod.name());
                            change.because(input.getKey() + " is newer than " + pod.name())
                                    .then(RunScript.on(controlPlane.name(), script)
                                            .within(ROLLOUT));
                            Optional.of(pod.node())
                                    .filter(node -> !node.isEmpty())
                                    .flatMap(check)
                                    .ifPresent(change::then);
                        }));
        return findings.change(change.restarts(phase + " pods, one at a time").follows(Stage.API));
    }

    /** Reports pods that still have an earlier template, unless a host that cannot be asked holds the rollout up. */
    public void examineRollout(Situation situation, Findings findings, ApiFacts api, ObjectRef owner) {
        JsonNode object = api.object(owner).orElseThrow();
        JsonNode status = object.path("status");
        boolean seen = status.path("observedGeneration").asLong(0)
                >= object.at("/metadata/generation").asLong(0);
        int pods = status.path("replicas")
                .asInt(status.path("currentNumberScheduled").asInt(0));
        int updated = status.path("updatedReplicas")
                .asInt(status.path("updatedNumberScheduled").asInt(0));
        boolean stuckElsewhere = api.nodes().values().stream()
                .anyMatch(node -> !node.ready() && !situation.facts().hosts().containsKey(node.name()));
        if (!seen || (updated < pods && !stuckElsewhere)) {
            findings.symptom(
                    Target.CLUSTER,
                    owner + " has not finished its rollout",
                    situation.controlPlane(),
                    Scripts.podLog(situation, app));
        }
    }

    /** The add-on's pods that are not on their way out, leaving aside hosts that cannot be asked. */
    public Stream<PodFact> livePods(Situation situation, ApiFacts api) {
        return api.podsOf(app).stream()
                .filter(pod -> !pod.terminating())
                .filter(pod -> pod.node().isEmpty() || situation.facts().hosts().containsKey(pod.node()));
    }

    private static Instant lastWritten(JsonNode object) {
        Stream<JsonNode> dataWrites = object.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.path("fieldsV1").has("f:data"))
                .map(entry -> entry.path("time"));
        return Stream.concat(Stream.of(object.at("/metadata/creationTimestamp")), dataWrites)
                .filter(JsonNode::isString)
                .map(time -> Instant.parse(time.asString()))
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
    }
}
