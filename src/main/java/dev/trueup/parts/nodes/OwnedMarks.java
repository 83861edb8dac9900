package dev.trueup.parts.nodes;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The annotation that lists which of a Node's marks came from the file. Field managers cannot do this job: the taints
 * are one field, which belongs to whoever wrote it last.
 */
final class OwnedMarks {
    static final Mark RECORD = Mark.annotation("trueup.internal/marks");

    private static final int FORMAT = 1;
    private static final JsonMapper JSON = new JsonMapper();

    private OwnedMarks() {}

    /** Empty for no marks, so that a Node without any bears no record. */
    static Optional<String> write(Set<Mark> marks) {
        ObjectNode record = JSON.createObjectNode().put("format", FORMAT);
        new TreeSet<>(marks)
                .forEach(mark -> record.withArrayProperty(mark.kind().plural()).add(mark.key()));
        return marks.isEmpty() ? Optional.empty() : Optional.of(record.toString());
    }

    /** A damaged record owns nothing, so it justifies no removal. */
    static Set<Mark> read(Map<Mark, String> present) {
        JsonNode record = record(present);
        if (record.path("format").asInt(0) != FORMAT) {
            return Set.of();
        }
        return Stream.of(Mark.Kind.values())
                .flatMap(kind -> record.path(kind.plural())
                        .valueStream()
                        .filter(JsonNode::isString)
                        .map(key -> new Mark(kind, key.asString())))
                .collect(Collectors.toSet());
    }

    static boolean isOfLaterFormat(Map<Mark, String> present) {
        return record(present).path("format").asInt(0) > FORMAT;
    }

    private static JsonNode record(Map<Mark, String> present) {
        try {
            return JSON.readTree(present.getOrDefault(RECORD, "{}"));
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }
}
