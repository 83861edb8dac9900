package dev.trueup.parts;

import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.ConfigTrees;
import dev.trueup.kubeadm.Yaml;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object of an add-on that is to be created or replaced.
 *
 * @param diff empty for an object that is missing
 * @param outdatesPods the pods that run cannot take it in
 */
record AddonWrite(ObjectNode object, boolean creates, String diff, boolean outdatesPods) {
    private static final String TEMPLATE = "/spec/template";

    /** An added selector is the usual way to switch an add-on off by hand, so it counts although it only adds. */
    private static final List<String> CLOSED_FIELDS =
            List.of(TEMPLATE + "/spec/nodeSelector", annotation(AddonDesign.OWNED), annotation(AddonDesign.PATCHES));

    /** What the live objects lack of the wanted ones, in the add-on's order. */
    static List<AddonWrite> needed(AddonDesign design, String rendering, ApiFacts api) {
        Map<ObjectRef, ObjectNode> rendered = new HashMap<>();
        Yaml.readAll(rendering).forEach(object -> rendered.put(ObjectRef.of(object), withoutState(object)));
        List<ObjectRef> order = design.addon().objects();
        return design.objects(rendered, api).stream()
                .filter(wanted -> order.contains(ObjectRef.of(wanted)))
                .sorted(Comparator.comparingInt(wanted -> order.indexOf(ObjectRef.of(wanted))))
                .flatMap(wanted -> api
                        .object(ObjectRef.of(wanted))
                        .map(live -> replacing(design, live, wanted))
                        .orElseGet(() -> Optional.of(creating(wanted)))
                        .stream())
                .toList();
    }

    /** Puts a live object back as it is now. */
    static AddonWrite restoring(JsonNode live) {
        ObjectNode object = withoutState(live);
        WriteTimes.keepAge(object, live);
        return new AddonWrite(object, false, "", false);
    }

    ObjectRef ref() {
        return ObjectRef.of(object);
    }

    /** As addon.sh takes it. */
    String line() {
        return (creates ? "create " : "replace ") + object;
    }

    private static AddonWrite creating(ObjectNode wanted) {
        boolean readOnce = Set.of("ConfigMap", "ServiceAccount")
                .contains(ObjectRef.of(wanted).kind());
        return new AddonWrite(wanted, true, "", readOnce);
    }

    private static Optional<AddonWrite> replacing(AddonDesign design, JsonNode live, ObjectNode wanted) {
        ObjectNode present = (ObjectNode) ConfigTrees.project(live, wanted);
        for (String field : Stream.concat(CLOSED_FIELDS.stream(), design.closedFields(live).stream())
                .toList()) {
            JsonPointer place = JsonPointer.compile(field);
            if (!live.at(place).isMissingNode()) {
                present.withObject(place.head()).set(place.last().getMatchingProperty(), live.at(place));
            }
        }
        if (ConfigTrees.same(present, wanted)) {
            return Optional.empty();
        }
        JsonNode patches = live.at(annotation(AddonDesign.PATCHES));
        boolean repatched = patches.isString() && !patches.equals(wanted.at(annotation(AddonDesign.PATCHES)));
        ObjectNode object = wanted.deepCopy();
        // What does not differ stays as it is, or a new number of replicas would restart the pods.
        for (Map.Entry<String, JsonNode> field : wanted.path("spec").properties()) {
            JsonNode kept = live.path("spec").get(field.getKey());
            if (!repatched
                    && kept != null
                    && ConfigTrees.same(present.path("spec").path(field.getKey()), field.getValue())) {
                object.withObject("/spec").set(field.getKey(), kept.deepCopy());
            } else if (!repatched
                    && kept instanceof ObjectNode template
                    && field.getKey().equals("template")) {
                object.withObject("/spec").set("template", keepingAdditions(template, field.getValue()));
            }
        }
        keepOthersMarks(object, live);
        WriteTimes.keepAge(object, live);
        boolean outdatesPods = !object.at(TEMPLATE).equals(live.at(TEMPLATE))
                || !object.path("data").equals(live.path("data"));
        String diff = Diffs.unified(ObjectRef.of(wanted).toString(), present, wanted);
        return Optional.of(new AddonWrite(object, false, diff, outdatesPods));
    }

    /** What others have added to the pod, such as spread constraints, is no difference, and so must survive a write. */
    private static ObjectNode keepingAdditions(ObjectNode live, JsonNode wanted) {
        ObjectNode template = live.deepCopy();
        template.withObject("/spec").remove("nodeSelector");
        return ConfigTrees.merge(template, wanted);
    }

    private static void keepOthersMarks(ObjectNode object, JsonNode live) {
        Set<String> ours = Set.of(AddonDesign.OWNED, AddonDesign.PATCHES, WriteTimes.UNCHANGED_SINCE);
        for (String marks : List.of("/metadata/labels", "/metadata/annotations")) {
            live.at(marks).properties().stream()
                    .filter(mark -> !ours.contains(mark.getKey()))
                    .forEach(mark -> object.withObject(marks).putIfAbsent(mark.getKey(), mark.getValue()));
        }
    }

    private static ObjectNode withoutState(JsonNode object) {
        ObjectNode copy = (ObjectNode) object.deepCopy();
        copy.remove("status");
        copy.withObject("/metadata")
                .remove(List.of("creationTimestamp", "resourceVersion", "uid", "generation", "managedFields"));
        return copy;
    }

    private static String annotation(String name) {
        return JsonPointer.compile("/metadata/annotations").appendProperty(name).toString();
    }
}
