package dev.trueup.cli;

import java.util.Map;

/** Ends a command with exit code 1 and a message for the user. */
final class CommandException extends RuntimeException {
    private final transient Map<String, ?> details;

    CommandException(String message) {
        this(message, Map.of());
    }

    /** The details stand beside the message in the JSON error object. */
    CommandException(String message, Map<String, ?> details) {
        super(message);
        this.details = details;
    }

    Map<String, ?> details() {
        return details;
    }
}
