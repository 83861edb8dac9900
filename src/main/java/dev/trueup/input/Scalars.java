package dev.trueup.input;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Text, booleans and numbers from a scalar. Quotes make no difference where the field's type is known. */
final class Scalars {
    static final Pattern INTEGER = Pattern.compile("[-+]?(0|[1-9]\\d{0,17})");
    static final Pattern DECIMAL = Pattern.compile("[-+]?(0|[1-9]\\d{0,17})?\\.\\d{1,17}");
    private static final int MAX_LENGTH = 4096;
    private static final int MAX_STRING_LENGTH = 65_536;
    private static final Pattern SEPARATORS = Pattern.compile("[,\\s]+");
    private static final Pattern DURATION_TERM = Pattern.compile("(\\d{1,9})([ywdhms])");
    private static final int MAX_YEARS = 100;

    private Scalars() {}

    /** The source text, so that 1.30 does not become 1.3. */
    static String text(Node node) {
        String text = node.asScalar().text().strip();
        if (text.isEmpty()) {
            throw new BadInput(node.position(), "is empty");
        }
        if (text.length() > MAX_LENGTH) {
            throw new BadInput(node.position(), "is longer than the limit of " + MAX_LENGTH + " characters");
        }
        return text;
    }

    /** Kubernetes and Ansible read yes, no, on and off as booleans, so their users write them. */
    static Optional<Boolean> asBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> Optional.of(true);
            case "false", "no", "off" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    static boolean bool(Node node) {
        return asBoolean(text(node)).orElseThrow(() -> new BadInput(node.position(), "must be true or false"));
    }

    /** An Integer if it fits, else a Long. A leading zero is refused, because YAML 1.1 reads it as octal. */
    static Number integer(Node node) {
        String text = text(node);
        if (!INTEGER.matcher(text).matches()) {
            throw new BadInput(node.position(), "must be a whole number in plain digits, without leading zeros");
        }
        long value = Long.parseLong(text);
        if (value == (int) value) {
            return (int) value;
        }
        return value;
    }

    static Number number(Node node) {
        String text = text(node);
        if (DECIMAL.matcher(text).matches()) {
            return Double.valueOf(text);
        }
        if (!INTEGER.matcher(text).matches()) {
            throw new BadInput(node.position(), "must be a number such as 0.9");
        }
        return integer(node);
    }

    /** Whole numbers with units, such as 30d or 1h30m. */
    static Duration duration(Node node) {
        String text = text(node).replace(" ", "");
        if (!DURATION_TERM.matcher(text).replaceAll("").isEmpty()) {
            throw new BadInput(
                    node.position(), "must be a duration such as 30d or 1h30m; the units are y, w, d, h, m and s");
        }
        Duration sum = DURATION_TERM
                .matcher(text)
                .results()
                .map(term -> unit(term.group(2)).multipliedBy(Long.parseLong(term.group(1))))
                .reduce(Duration.ZERO, Duration::plus);
        if (sum.compareTo(unit("y").multipliedBy(MAX_YEARS)) > 0) {
            throw new BadInput(node.position(), "is longer than the limit of " + MAX_YEARS + " years");
        }
        return sum;
    }

    private static Duration unit(String letter) {
        return switch (letter) {
            case "y" -> Duration.ofDays(365);
            case "w" -> Duration.ofDays(7);
            case "d" -> Duration.ofDays(1);
            case "h" -> Duration.ofHours(1);
            case "m" -> Duration.ofMinutes(1);
            default -> Duration.ofSeconds(1);
        };
    }

    /** Text as it is, which may be empty but must be there. */
    static String string(Node node) {
        if (node.isNull()) {
            throw new BadInput(node.position(), "has no value; give one, or write '' for an empty one");
        }
        String text = node.asScalar().text();
        if (text.length() > MAX_STRING_LENGTH) {
            throw new BadInput(node.position(), "is longer than the limit of " + MAX_STRING_LENGTH + " characters");
        }
        if (text.chars().anyMatch(c -> Character.isISOControl(c) && c != '\n' && c != '\t')) {
            throw new BadInput(node.position(), "holds a control character");
        }
        return text;
    }

    static String mark(Node node) {
        return node.isNull() ? "" : string(node);
    }

    /** A list, or text with commas or spaces; each word once. */
    static List<String> words(Node node) {
        return node.asList().stream()
                .flatMap(item -> SEPARATORS.splitAsStream(string(item)))
                .filter(word -> !word.isEmpty())
                .distinct()
                .toList();
    }

    /** For a value whose type nothing tells. */
    static Object guess(Node.Scalar scalar) {
        String text = scalar.text();
        if (!scalar.plain()) {
            return text;
        }
        if (INTEGER.matcher(text).matches() || DECIMAL.matcher(text).matches()) {
            return number(scalar);
        }
        return asBoolean(text).map(Object.class::cast).orElse(text);
    }
}
