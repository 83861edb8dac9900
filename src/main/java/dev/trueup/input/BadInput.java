package dev.trueup.input;

/** A value or a file cannot be read. Whoever catches this knows the field, and records a {@link Problem}. */
final class BadInput extends RuntimeException {
    private final transient Position position;

    BadInput(Position position, String message) {
        super(message, null, false, false);
        this.position = position;
    }

    Position position() {
        return position;
    }
}
