package dev.trueup.facts;

import java.util.Optional;

/** Something that was looked for. Only {@link Absent} justifies creating it: what could not be asked may exist. */
public sealed interface Fact<T> {
    /** It exists, and this is what was seen. */
    record Known<T>(T value) implements Fact<T> {}

    /** It certainly does not exist. */
    record Absent<T>() implements Fact<T> {}

    /** It could not be asked. */
    record Unknown<T>(String reason) implements Fact<T> {}

    default Optional<T> known() {
        return this instanceof Known<T>(T value) ? Optional.of(value) : Optional.empty();
    }

    default boolean isUnknown() {
        return this instanceof Unknown<T>;
    }
}
