package dev.trueup.spec;

import java.util.List;

/**
 * Something wrong with a {@link ClusterSpec}, whichever kind of file it came from.
 *
 * @param fields the paths involved, such as "hosts[1].name", the likeliest culprit first
 */
public record Finding(Severity severity, List<String> fields, String message) {
    public Finding {
        fields = List.copyOf(fields);
    }

    static Finding error(String field, String message) {
        return new Finding(Severity.ERROR, List.of(field), message);
    }

    static Finding error(List<String> fields, String message) {
        return new Finding(Severity.ERROR, fields, message);
    }

    static Finding warning(String field, String message) {
        return new Finding(Severity.WARNING, List.of(field), message);
    }
}
