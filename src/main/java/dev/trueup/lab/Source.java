package dev.trueup.lab;

import java.util.Locale;
import java.util.stream.Stream;

/** Where a lab's binaries and images come from. */
public enum Source {
    /** The projects' own releases. */
    OFFICIAL,
    /** Assembled from conda-forge and Debian packages. */
    PACKAGES;

    static Source parse(String text) {
        return Stream.of(values())
                .filter(source -> source.label().equals(text))
                .findFirst()
                .orElseThrow(
                        () -> new LabException("TRUEUP_LAB_SOURCE must be official or packages, not '" + text + "'"));
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
