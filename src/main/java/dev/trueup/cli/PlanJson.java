package dev.trueup.cli;

import dev.trueup.engine.Change;
import dev.trueup.engine.Plan;
import dev.trueup.engine.Target;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A plan for programs; docs/commands.md has the shape. */
record PlanJson(Scrubber scrub) {
    ObjectNode render(Plan plan) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("hasDifferences", plan.hasDifferences());
        json.set("changes", changes(plan.changes()));
        ArrayNode deferred = json.putArray("deferred");
        plan.deferred()
                .forEach(later -> about(deferred, later.target())
                        .put("what", scrub.line(later.what()))
                        .put("after", scrub.line(later.after()))
                        .put("disruption", word(later.disruption())));
        ArrayNode problems = json.putArray("problems");
        plan.problems()
                .forEach(problem -> about(problems, problem.target())
                        .put("kind", word(problem.kind()))
                        .put("message", scrub.evidence(problem.message())));
        ArrayNode symptoms = json.putArray("symptoms");
        plan.symptoms().forEach(it -> about(symptoms, it.target()).put("message", scrub.evidence(it.message())));
        ArrayNode notices = json.putArray("notices");
        plan.notices().forEach(it -> about(notices, it.target()).put("message", scrub.text(it.message())));
        ArrayNode unreachable = json.putArray("unreachable");
        new TreeMap<>(plan.unreachable())
                .forEach((host, why) -> about(unreachable, Target.host(host)).put("message", scrub.evidence(why)));
        json.set("leftOut", changes(plan.leftOut()));
        return json;
    }

    ArrayNode changes(List<Change> changes) {
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        for (Change change : changes) {
            ObjectNode json = about(list, change.target()).put("title", scrub.line(change.title()));
            change.reasons().stream().map(scrub::text).forEach(json.putArray("reasons")::add);
            json.put("diff", scrub.text(change.diff())).put("disruption", word(change.disruption()));
            scrub.lines(change.restarts()).forEach(json.putArray("restarts")::add);
            json.put("consent", change.consent().orElse(null));
        }
        return list;
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static ObjectNode about(ArrayNode list, Target target) {
        return list.addObject().put("target", target.toString());
    }
}
