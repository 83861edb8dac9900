package dev.trueup.workflow.doctor;

import dev.trueup.engine.Plan;
import dev.trueup.facts.HostFacts;
import dev.trueup.kubeadm.Layout;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ProxySpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The facts, manifests and logs for an archive. It takes only what is listed here, so that what a part starts to
 * observe does not get in unseen, and it holds no text of any file but the static pods' manifests.
 */
public final class Report {
    static final String WITHHELD = "(withheld)";

    /** A shorter value is no secret worth the name, and hiding it everywhere would garble the logs. */
    private static final int SHORTEST_HIDDEN = 8;

    private final Examination seen;
    private final Map<String, List<String>> logs;
    private final List<String> variableValues;

    /** @param logs the lines of collect-logs.sh, by host */
    Report(Examination seen, Map<String, List<String>> logs) {
        this.seen = seen;
        this.logs = logs;
        this.variableValues = seen.facts().hosts().values().stream()
                .flatMap(Report::variableValues)
                .filter(value -> value.length() >= SHORTEST_HIDDEN)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public Plan plan() {
        return seen.plan();
    }

    /** Hides the values of the static pods' variables, wherever they have got to. */
    public String withoutVariables(String text) {
        String hidden = text;
        for (String value : variableValues) {
            hidden = hidden.replace(value, WITHHELD);
        }
        return hidden;
    }

    /** Texts by their path in the archive. Each string in them has been through the scrubber. */
    public Map<String, String> files(UnaryOperator<String> scrubber) {
        Map<String, String> files = new TreeMap<>();
        files.put("facts.json", scrubbed(ReportFacts.of(seen), scrubber).toPrettyString() + "\n");
        seen.facts()
                .hosts()
                .forEach((name, host) -> StaticPod.ALL.stream()
                        .filter(pod -> host.has(Layout.manifest(pod.name())))
                        .forEach(pod -> files.put(
                                "hosts/" + name + "/manifests/" + pod.name() + ".yaml",
                                manifest(pod.manifest(host), scrubber))));
        logs.forEach((host, lines) -> lines.stream()
                .map(line -> line.matches("(?s)[a-z-]+\t.*") ? line.split("\t", 2) : new String[] {"errors", line})
                .collect(Collectors.groupingBy(
                        fields -> fields[0], Collectors.mapping(fields -> fields[1], Collectors.joining("\n"))))
                .forEach((name, text) ->
                        files.put("hosts/" + host + "/logs/" + name + ".log", scrubber.apply(text) + "\n")));
        return files;
    }

    private static String manifest(JsonNode manifest, UnaryOperator<String> scrubber) {
        if (!manifest.has("spec")) {
            return "# Not a pod's manifest, so there is no telling what in it is secret.\n";
        }
        // Variables, and the headers of probes.
        manifest.findParents("value").forEach(parent -> ((ObjectNode) parent).put("value", WITHHELD));
        return Yaml.show(scrubbed(manifest, scrubber));
    }

    /** String by string, since a mask laid over the finished text could break its syntax. */
    private static JsonNode scrubbed(JsonNode tree, UnaryOperator<String> scrubber) {
        if (tree.isObject()) {
            ObjectNode copy = Yaml.object();
            tree.forEachEntry((key, value) -> copy.set(key, scrubbed(value, scrubber)));
            return copy;
        }
        if (tree.isArray()) {
            ArrayNode copy = JsonNodeFactory.instance.arrayNode();
            tree.forEach(value -> copy.add(scrubbed(value, scrubber)));
            return copy;
        }
        return tree.isString() ? JsonNodeFactory.instance.stringNode(scrubber.apply(tree.asString())) : tree;
    }

    /** A proxy's variables are left in, as the evidence that they are; the scrubber hides their passwords. */
    private static Stream<String> variableValues(HostFacts host) {
        return StaticPod.ALL.stream()
                .flatMap(pod -> pod.manifest(host).findValues("env").stream())
                .flatMap(JsonNode::valueStream)
                .filter(variable -> !ProxySpec.isVariable(variable.path("name").asString("")))
                .flatMap(variable -> variable.path("value").asString("").lines());
    }
}
