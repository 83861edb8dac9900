package dev.trueup.remote;

import dev.trueup.spec.Secret;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hides secrets in text: the values it was given, and whatever looks like one. Safe for concurrent use. */
public final class Masker {
    private static final String MASK = "********";
    private static final String SECRET_NAME =
            "(?i:password|passwd|passphrase|token|secret|auth|authorization|key-data|certificate-?key|secret_?access_?key)";
    private static final String SEPARATOR = "\\\\?[\"']?[ \\t]*+[:=][ \\t]*+";

    private static final String VARIABLE = "(?:PASS|TOKEN|SECRET)[A-Z0-9_]*+\"?\\n[^\\n]{0,200}?[ \\t]value: ";
    private static final List<String> NAME_STARTS =
            List.of("pass", "token", "secret", "auth", "key-data", "certificate");

    /**
     * A form of secret, which is its pattern's first group. Trying every pattern at every place of a long log costs more
     * than all the rest of a plan, so each is tried only where one of its hints stands.
     *
     * @param lead how far before the hint a match begins
     */
    private record Form(List<String> hints, int lead, List<Pattern> patterns) {
        Form(List<String> hints, int lead, String... patterns) {
            this(hints, lead, Stream.of(patterns).map(Pattern::compile).toList());
        }
    }

    private static final List<Form> FORMS = List.of(
            new Form(List.of("."), 6, "(?<![a-z0-9.-])[a-z0-9]{6}\\.([a-z0-9]{16})(?![a-z0-9-]|\\.[a-z0-9])"),
            new Form(
                    List.of("-----begin"),
                    0,
                    "(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|\\z)"),
            // The first lines of the usual private keys, in base64.
            new Form(
                    List.of("ls0tls1c"),
                    0,
                    "(LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURS|FQyBQUklWQVRF|QUklWQVRFIEtFWS)[A-Za-z0-9+/=]++)"),
            new Form(List.of("://"), 0, "://([^\\s/\"]+)@"),
            // A container's variable, and its new value in a diff.
            new Form(NAME_STARTS, 0, VARIABLE + "([^\\n]++)", VARIABLE + "[^\\n]*+\\n\\+[ \\t]*+value: ([^\\n]++)"),
            // Go takes a proxy without a scheme too.
            new Form(
                    List.of("_proxy"),
                    0,
                    "(?i)_proxy(?:=\"?|\"?\\n[^\\n]{0,200}?[ \\t]value: \"?|\",\\s*+\"value\": ?\")([^\\s/\"]+)@"),
            new Form(NAME_STARTS, 2, "--(?:token|password|certificate-key)[ ]++([^\\s-]\\S*+)"),
            new Form(
                    NAME_STARTS,
                    0,
                    SECRET_NAME + SEPARATOR + "\\[?\"((?:[^\"\\\\\\n]++|\\\\.)*+)",
                    SECRET_NAME + SEPARATOR + "\\\\\"(.*?)\\\\\"",
                    SECRET_NAME + SEPARATOR + "\\[?'((?:[^'\\n]++|'')*+)",
                    SECRET_NAME + "=(?!true\\b|false\\b)([^\\s\"'\\\\]\\S*+)",
                    SECRET_NAME + "(?::|[ \\t]++=)[ \\t]++(?!true\\b|false\\b|null\\b)([^\\s\"'{\\[][^\\r\\n]*+)"));

    private final Set<String> known = ConcurrentHashMap.newKeySet();

    public Masker() {}

    public void add(Secret secret) {
        String value = secret.reveal().strip();
        if (!value.isEmpty()) {
            known.add(value);
        }
    }

    /** Hides patterns and every known value, however short. For logs. */
    public String mask(String text) {
        BitSet hidden = matches(text);
        for (String value : known) {
            for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
                hidden.set(at, at + value.length());
            }
        }
        return hide(text, hidden);
    }

    /** Hides patterns only. For text such as a plan, where a password that is also a common word would garble it. */
    public String maskPatterns(String text) {
        return hide(text, matches(text));
    }

    /** Everything is found before anything is replaced, so that secrets which overlap leave nothing behind. */
    private static BitSet matches(String text) {
        BitSet hidden = new BitSet();
        // Unlike every other letter, the dotted capital I would become two, and shift the places.
        String lower = text.replace('\u0130', 'i').toLowerCase(Locale.ROOT);
        for (Form form : FORMS) {
            List<Matcher> matchers = form.patterns().stream()
                    .map(pattern -> pattern.matcher(text).useTransparentBounds(true))
                    .toList();
            for (String hint : form.hints()) {
                for (int at = lower.indexOf(hint, form.lead()); at >= 0; at = lower.indexOf(hint, at + 1)) {
                    for (Matcher match : matchers) {
                        if (match.region(at - form.lead(), text.length()).lookingAt()) {
                            hidden.set(match.start(1), match.end(1));
                        }
                    }
                }
            }
        }
        return hidden;
    }

    private static String hide(String text, BitSet hidden) {
        StringBuilder masked = new StringBuilder();
        int from = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(from)) {
            masked.append(text, from, start).append(MASK);
            from = hidden.nextClearBit(start);
        }
        return masked.append(text, from, text.length()).toString();
    }
}
