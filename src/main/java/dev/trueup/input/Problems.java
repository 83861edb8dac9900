package dev.trueup.input;

import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Finding;
import dev.trueup.spec.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Collects the problems of one file, and remembers where each field stands so that findings can be located. */
final class Problems {
    private static final int MAX_SHOWN = 200;
    private static final int MAX_FIELD_LENGTH = 200;
    private static final Pattern HOST_SSH = Pattern.compile("^hosts\\[\\d+]\\.(?=ssh\\.)");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}&&[^ ]]");

    private final String file;
    private final Set<Problem> problems = new LinkedHashSet<>();
    private final Map<String, Position> positions = new HashMap<>();
    private final Set<String> unreadable = new HashSet<>();
    private boolean failed;
    private boolean overflowed;

    Problems(String file) {
        this.file = file;
    }

    void locate(String field, Position position) {
        positions.putIfAbsent(field, position);
    }

    /** Also marks the field as unreadable, so that the stand-in for its value causes no second message. */
    void error(Position position, String field, String message) {
        if (!field.isEmpty()) {
            unreadable.add(field);
        }
        add(Severity.ERROR, position, field, message);
    }

    /** For a field whose problem has been reported under another name. */
    void markUnreadable(String field) {
        unreadable.add(field);
    }

    void warning(Position position, String field, String message) {
        add(Severity.WARNING, position, field, message);
    }

    void add(Finding finding) {
        List<String> fields = finding.fields().stream().map(this::asWritten).toList();
        if (fields.stream().flatMap(Problems::withParents).anyMatch(unreadable::contains)) {
            return;
        }
        String field =
                fields.stream().filter(positions::containsKey).findFirst().orElse(fields.getFirst());
        Position position = withParents(field)
                .map(positions::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Position.WHOLE_FILE);
        add(finding.severity(), position, field, finding.message());
    }

    Reading conclude(Optional<ClusterSpec> spec) {
        List<Problem> sorted = new ArrayList<>(problems);
        sorted.sort(Comparator.comparingInt(Problem::line).thenComparingInt(Problem::column));
        if (overflowed) {
            sorted.add(new Problem(
                    failed ? Severity.ERROR : Severity.WARNING, file, 0, 0, "", "further problems are not shown"));
        }
        return new Reading(failed ? Optional.empty() : spec, sorted);
    }

    private void add(Severity severity, Position position, String field, String message) {
        failed |= severity == Severity.ERROR;
        if (problems.size() >= MAX_SHOWN) {
            overflowed = true;
            return;
        }
        String shortField = field.substring(0, Math.min(field.length(), MAX_FIELD_LENGTH));
        problems.add(
                new Problem(severity, file, position.line(), position.column(), visible(shortField), visible(message)));
    }

    /** A host's SSH setting that it only inherits is reported once, where it is written. */
    private String asWritten(String field) {
        return positions.containsKey(field) || unreadable.contains(field)
                ? field
                : HOST_SSH.matcher(field).replaceFirst("");
    }

    private static Stream<String> withParents(String field) {
        return Stream.iterate(
                field,
                path -> !path.isEmpty(),
                path -> path.substring(0, Math.max(0, Math.max(path.lastIndexOf('.'), path.lastIndexOf('[')))));
    }

    /** Shows a no-break space for what it is, and keeps a file's escape sequences off the terminal. */
    private static String visible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(found -> "<U+%04X>".formatted(found.group().codePointAt(0)));
    }
}
