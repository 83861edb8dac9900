package dev.trueup.workflow.doctor;

import dev.trueup.engine.Host;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.ObjectRef;
import dev.trueup.facts.ProcessFact;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The facts that go into a report. Files are there by name, size and age, and variables by name. */
final class ReportFacts {
    private static final JsonMapper JSON = JsonMapper.shared();

    private ReportFacts() {}

    static ObjectNode of(Examination seen) {
        ObjectNode json = JSON.createObjectNode()
                .put("kubernetes", seen.spec().kubernetes().toString())
                .put("endpoint", seen.facts().endpoint());
        ObjectNode hosts = json.putObject("hosts");
        Host.observed(seen.spec(), seen.facts()).forEach(host -> hosts.set(host.name(), host(host, seen.vitals(host))));
        seen.facts().api().known().ifPresent(api -> {
            ObjectNode nodes = json.putObject("nodes");
            api.nodes().forEach((name, node) -> nodes.set(name, node(node)));
            json.set("pods", JSON.valueToTree(api.pods()));
            api.objects().keySet().stream().map(ObjectRef::toString).sorted().forEach(json.putArray("objects")::add);
        });
        return json;
    }

    private static ObjectNode host(Host host, Vitals vitals) {
        HostFacts facts = host.facts();
        ObjectNode json = JSON.createObjectNode().put("address", host.address());
        json.set("system", JSON.valueToTree(facts.system()));
        json.set("disks", JSON.valueToTree(vitals.disks()));
        json.set("programs", JSON.valueToTree(new TreeMap<>(facts.programs())));
        json.set("healthy", JSON.valueToTree(facts.lines("healthy")));
        new TreeMap<>(facts.units()).forEach((name, unit) -> {
            ObjectNode entry = json.withObjectProperty("units").putObject(name);
            entry.put("state", unit.state()).put("fileState", unit.fileState());
            unit.process().ifPresent(process -> entry.set("process", process(process)));
        });
        new TreeMap<>(facts.staticPods())
                .forEach(
                        (name, process) -> json.withObjectProperty("staticPods").set(name, process(process)));
        new TreeMap<>(facts.files())
                .forEach((path, file) -> json.withObjectProperty("files")
                        .putObject(path)
                        .put("size", file.size())
                        .put("modified", file.modified().toString()));
        return json;
    }

    private static ObjectNode process(ProcessFact process) {
        ObjectNode json = JSON.createObjectNode()
                .put("started", process.started().toString())
                .put("executable", process.executable());
        process.arguments().forEach(json.putArray("arguments")::add);
        process.environment().keySet().stream().sorted().forEach(json.putArray("variables")::add);
        return json;
    }

    private static ObjectNode node(NodeFact node) {
        ObjectNode json = JSON.createObjectNode().put("kubelet", node.kubeletVersion());
        json.set("addresses", JSON.valueToTree(node.internalIps()));
        json.set("podRanges", JSON.valueToTree(node.podRanges()));
        json.set("conditions", JSON.valueToTree(node.conditions()));
        json.set("labels", JSON.valueToTree(new TreeMap<>(node.labels())));
        node.taints().stream().map(Object::toString).forEach(json.putArray("taints")::add);
        return json;
    }
}
