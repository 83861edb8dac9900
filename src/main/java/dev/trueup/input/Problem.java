package dev.trueup.input;

import dev.trueup.spec.Severity;

/**
 * An error or a warning at a place in a file.
 *
 * @param line counted from 1, like the column; 0 when the problem is with the file as a whole
 * @param field a path such as "hosts[1].name"; empty when the problem is not with one field
 */
public record Problem(Severity severity, String file, int line, int column, String field, String message) {
    public boolean isError() {
        return severity == Severity.ERROR;
    }

    /** The form that editors and CI systems link to. */
    @Override
    public String toString() {
        String place = line == 0 ? file : file + ":" + line + ":" + column;
        return place + ": " + severity + ": " + (field.isEmpty() ? "" : field + ": ") + message;
    }
}
