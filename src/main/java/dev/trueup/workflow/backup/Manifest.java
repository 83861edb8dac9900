package dev.trueup.workflow.backup;

import dev.trueup.engine.Failure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an archive says about itself.
 *
 * @param revision etcd's, just before the snapshot
 * @param settings those that the data depend on, by their fields in the cluster file
 */
public record Manifest(String cluster, Instant created, long revision, Map<String, String> settings) {
    static final int FORMAT = 1;

    byte[] toJson() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("format", FORMAT)
                .put("cluster", cluster)
                .put("created", created.toString())
                .put("revision", revision);
        new TreeMap<>(settings).forEach(json.putObject("settings")::put);
        return (json.toPrettyString() + "\n").getBytes(StandardCharsets.UTF_8);
    }

    static Manifest parse(byte[] text) throws IOException {
        try {
            JsonNode json = JsonMapper.shared().readTree(text);
            int format = json.required("format").asInt();
            if (format != FORMAT) {
                throw new Failure("it has format " + format + ", and this trueup reads format " + FORMAT);
            }
            Map<String, String> settings = new TreeMap<>();
            json.required("settings").forEachEntry((field, value) -> settings.put(field, value.asString()));
            return new Manifest(
                    json.required("cluster").asString(),
                    Instant.parse(json.required("created").asString()),
                    json.required("revision").asLong(),
                    settings);
        } catch (JacksonException | DateTimeParseException e) {
            throw new IOException(Entries.MANIFEST + " cannot be read", e);
        }
    }
}
