package dev.trueup.parts;

import dev.trueup.kubeadm.Yaml;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** When, and by whom, an object's content was written, as the API server has recorded it. */
public final class WriteTimes {
    /** On a ConfigMap that was written with data that it had before: a digest of the data, and their true age. */
    static final String UNCHANGED_SINCE = "trueup.internal/unchanged-since-v1";

    private static final Pattern STAMP = Pattern.compile("(\\S+) (\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ)");

    private WriteTimes() {}

    /** The last write to a top-level field, or else the object's creation. */
    static Instant of(JsonNode object, String field) {
        Matcher stamp = STAMP.matcher(
                object.at("/metadata/annotations").path(UNCHANGED_SINCE).asString(""));
        if (stamp.matches() && stamp.group(1).equals(digest(object.path(field)))) {
            return Instant.parse(stamp.group(2));
        }
        return lastWrite(object, field)
                .map(write -> write.path("time"))
                .orElse(object.at("/metadata/creationTimestamp"))
                .stringValueOpt()
                .map(Instant::parse)
                .orElse(Instant.EPOCH);
    }

    public static boolean isLastWrittenByTrueup(JsonNode object, String field) {
        return lastWrite(object, field)
                .filter(write -> write.path("manager").asString("").equals("trueup"))
                .isPresent();
    }

    /** Lets the pods that have read a ConfigMap's data count as current after the same data are written again. */
    static void keepAge(ObjectNode written, JsonNode live) {
        if (written.has("data") && written.path("data").equals(live.path("data"))) {
            written.withObject("/metadata/annotations")
                    .put(UNCHANGED_SINCE, digest(live.path("data")) + " " + of(live, "data"));
        }
    }

    /** A short text that changes when the tree does. */
    public static String digest(JsonNode tree) {
        return UUID.nameUUIDFromBytes(Yaml.write(tree).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private static Optional<JsonNode> lastWrite(JsonNode object, String field) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.path("fieldsV1").has("f:" + field)
                        && entry.path("time").isString())
                .max(Comparator.comparing(entry -> entry.path("time").asString()));
    }
}
