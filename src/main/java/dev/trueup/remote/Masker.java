package dev.trueup.remote;

import dev.trueup.spec.Secret;
import java.util.BitSet;
import java.util.List;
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

    /** The first group of each is the secret. */
    private static final List<Pattern> PATTERNS = Stream.of(
                    "(?<![a-z0-9.-])[a-z0-9]{6}\\.([a-z0-9]{16})(?![a-z0-9-]|\\.[a-z0-9])",
                    "(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|\\z)",
                    // The first lines of the usual private keys, in base64.
                    "(LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURS|FQyBQUklWQVRF|QUklWQVRFIEtFWS)[A-Za-z0-9+/=]++)",
                    "://([^\\s/\"]+)@",
                    "--(?:token|password|certificate-key)[ ]++([^\\s-]\\S*+)",
                    SECRET_NAME + SEPARATOR + "\\[?\"((?:[^\"\\\\\\n]++|\\\\.)*+)",
                    SECRET_NAME + SEPARATOR + "\\\\\"(.*?)\\\\\"",
                    SECRET_NAME + SEPARATOR + "\\[?'((?:[^'\\n]++|'')*+)",
                    SECRET_NAME + "=(?!true\\b|false\\b)([^\\s\"'\\\\]\\S*+)",
                    SECRET_NAME + "(?::|[ \\t]++=)[ \\t]++(?!true\\b|false\\b|null\\b)([^\\s\"'{\\[][^\\r\\n]*+)")
            .map(Pattern::compile)
            .toList();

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
        for (Pattern pattern : PATTERNS) {
            Matcher match = pattern.matcher(text);
            while (match.find()) {
                hidden.set(match.start(1), match.end(1));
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
