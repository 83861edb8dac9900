package dev.trueup.parts.removal;

import dev.trueup.engine.RunScript;
import dev.trueup.engine.Situation;
import dev.trueup.engine.Step;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.ObjectRef;
import dev.trueup.kubeadm.Yaml;
import dev.trueup.parts.Scripts;
import dev.trueup.remote.Script;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the address of a host without a Node from the removal of its member until it has been cleaned. */
final class Uncleaned {
    /** The name ends in the format's version. */
    static final ObjectRef RECORD = ObjectRef.system("ConfigMap", "trueup-uncleaned-v1");

    private Uncleaned() {}

    static Map<String, String> addresses(ApiFacts api) {
        return api.object(RECORD).stream()
                .flatMap(record -> record.path("data").propertyStream())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asString("")));
    }

    static Step note(Situation situation, String host, String address) {
        return edit(situation, Yaml.object().put(host, address));
    }

    static Step forget(Situation situation, String host) {
        return edit(situation, Yaml.object().putNull(host));
    }

    private static Step edit(Situation situation, ObjectNode entries) {
        Script script = Scripts.api(Uncleaned.class, "edit-uncleaned", situation)
                .with("record", RECORD.name())
                .with("entries", entries.toString());
        return RunScript.on(situation.controlPlane().name(), script);
    }
}
