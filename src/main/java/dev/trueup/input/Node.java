package dev.trueup.input;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A piece of YAML with its position. Aliases and merge keys are already resolved; scalars are still text. */
sealed interface Node {
    Position position();

    default boolean isNull() {
        return this instanceof Scalar scalar && scalar.plain() && Scalar.NULLS.contains(scalar.text());
    }

    /** The values of a list, or a single value as a list of one. */
    default List<Node> asList() {
        return this instanceof Sequence sequence ? sequence.items() : List.of(this);
    }

    default Scalar asScalar() {
        if (this instanceof Scalar scalar) {
            return scalar;
        }
        throw new BadInput(
                position(),
                this instanceof Sequence
                        ? "must be a single value, not a list"
                        : "must be a single value, not a mapping; put text that starts with { in quotes");
    }

    default Mapping asMapping() {
        if (this instanceof Mapping mapping) {
            return mapping;
        }
        throw new BadInput(position(), "must be a mapping of 'key: value' pairs, with a space after each colon");
    }

    /**
     * Text as it was written.
     *
     * @param plain neither quoted nor a block, so that it may mean a number, a boolean or null
     * @param blockStart where the text of a literal block (|) begins
     */
    record Scalar(String text, boolean plain, Position position, Optional<Position> blockStart) implements Node {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        static Scalar of(String text, Position position) {
            return new Scalar(text, false, position, Optional.empty());
        }
    }

    record Sequence(List<Node> items, Position position) implements Node {}

    record Mapping(List<Entry> entries, Position position) implements Node {}

    record Entry(String key, Position position, Node value) {}
}
