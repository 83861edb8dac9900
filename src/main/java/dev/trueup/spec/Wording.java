package dev.trueup.spec;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Pieces of messages about what a user wrote. */
public final class Wording {
    private static final int MAX_QUOTED = 80;
    private static final int MAX_EDITS = 3;

    private Wording() {}

    /** The user's text in quotes, cut short if it is long. */
    public static String quote(String text) {
        return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
    }

    /** "; did you mean 'x'?" if one of the candidates is near the word. */
    public static Optional<String> didYouMean(String word, Collection<String> candidates) {
        return nearest(word, candidates).map(candidate -> "; did you mean '" + candidate + "'?");
    }

    /** The candidate that the word is probably a slip for. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        String typed = letters(word);
        var edits = new LevenshteinDistance(Math.min(MAX_EDITS, (typed.length() + 2) / 3));
        return candidates.stream()
                .filter(candidate -> edits.apply(typed, letters(candidate)) >= 0)
                .min(Comparator.comparing(candidate -> edits.apply(typed, letters(candidate))))
                .or(() -> candidates.stream()
                        .filter(candidate -> overlap(typed, letters(candidate)))
                        .findFirst());
    }

    private static boolean overlap(String typed, String candidate) {
        return typed.length() > MAX_EDITS && (typed.contains(candidate) || candidate.startsWith(typed));
    }

    private static String letters(String word) {
        return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }
}
