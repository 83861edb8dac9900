package dev.trueup.cli;

import dev.trueup.workflow.doctor.Diagnosis;
import dev.trueup.workflow.doctor.Finding;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A diagnosis for programs; docs/doctor.md has the shape. */
record DiagnosisJson(Scrubber scrub) {
    ObjectNode render(Diagnosis diagnosis) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("cluster", diagnosis.cluster())
                .put("healthy", diagnosis.healthy());
        ArrayNode findings = json.putArray("findings");
        for (Diagnosis.Fault fault : diagnosis.faults()) {
            ArrayNode consequences = add(findings, fault.cause()).putArray("consequences");
            fault.consequences().forEach(finding -> add(consequences, finding));
        }
        ArrayNode traffic = json.putArray("traffic");
        diagnosis
                .traffic()
                .forEach(way -> traffic.addObject()
                        .put("kind", PlanJson.word(way.kind()))
                        .put("from", way.from())
                        .put("to", way.to())
                        .put("works", way.works())
                        .put("detail", scrub.evidence(way.detail())));
        scrub.lines(diagnosis.unchecked()).forEach(json.putArray("unchecked")::add);
        return json;
    }

    private ObjectNode add(ArrayNode list, Finding finding) {
        ObjectNode json = list.addObject()
                .put("check", finding.check())
                .put("target", finding.target().toString())
                .put("summary", scrub.line(finding.summary()));
        // As one text, because a private key spans lines.
        scrub.evidence(String.join("\n", finding.evidence())).lines().forEach(json.putArray("evidence")::add);
        return json.put("fix", scrub.line(finding.fix()));
    }
}
