package dev.trueup.spec;

import java.util.Locale;

/** An error stops every command; a warning is only shown. */
public enum Severity {
    ERROR,
    WARNING;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
