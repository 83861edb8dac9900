package dev.trueup.parts.dns;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Amounts such as 250m or 512Mi, which the API server stores in a spelling of its own. */
final class Quantity {
    private static final Pattern FORM = Pattern.compile("(\\d*\\.?\\d+(?:[eE]\\d{1,2})?)(?:([mkKMGTPE])(i?))?");

    private Quantity() {}

    /** Rounded up to thousandths, as it would be stored. */
    static Optional<BigDecimal> of(JsonNode amount) {
        Matcher parts = FORM.matcher(amount.asString(""));
        if (!parts.matches()) {
            return Optional.empty();
        }
        BigDecimal number = new BigDecimal(parts.group(1));
        String prefix = parts.group(2);
        if ("m".equals(prefix)) {
            number = number.movePointLeft(3);
        } else if (prefix != null) {
            int power = "KMGTPE".indexOf(prefix.toUpperCase(Locale.ROOT)) + 1;
            number = number.multiply(
                    BigDecimal.valueOf(parts.group(3).isEmpty() ? 1000 : 1024).pow(power));
        }
        return Optional.of(number.setScale(3, RoundingMode.CEILING));
    }
}
