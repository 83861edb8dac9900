package dev.trueup.input;

/** A place in a file, counted from 1. Line 0 means the file as a whole. */
public record Position(int line, int column) {
    public static final Position WHOLE_FILE = new Position(0, 0);
}
