package dev.trueup.remote;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * What one session is sent. Its command is a fixed loader; all else follows on standard input as parcels: first a
 * runner, which frames the output with the marker, then the script.
 */
record Envelope(String marker, String parcels) {
    private static final String ENVIRONMENT =
            "HOME=/root LC_ALL=C PATH=/opt/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    private static final String LOADER =
            resource("loader").lines().filter(line -> !line.startsWith("#")).collect(Collectors.joining("; "));
    private static final String PROBE = resource("probe");
    private static final String ATTACHED = resource("attached");
    private static final String DETACHED = resource("detached");
    private static final String STEP = resource("step");
    private static final String NO_INPUT = "exec </dev/null\n";

    static Envelope probe() {
        String marker = newMarker();
        return new Envelope(marker, parcel(marker, Quoting.assignments(Map.of("marker", marker)) + PROBE));
    }

    static Envelope read(Script script, Duration deadline) {
        return wrap(ATTACHED, Map.of("seconds", seconds(deadline)), NO_INPUT, script);
    }

    static Envelope feed(Script script, Duration deadline) {
        return wrap(ATTACHED, Map.of("seconds", seconds(deadline)), "", script);
    }

    static Envelope open(Script script) {
        return wrap(ATTACHED, Map.of("seconds", "0"), "", script);
    }

    static Envelope change(Script script, Duration deadline) {
        String unit = "trueup-step-" + plainName(script) + "-" + newMarker().substring(0, 8);
        return wrap(DETACHED, Map.of("seconds", seconds(deadline), "unit", unit, "step", STEP), NO_INPUT, script);
    }

    /** The command for the login shell, in the syntax that all shells share. */
    String commandAsUser() {
        return "exec " + loader();
    }

    String commandAsRoot(Root root) {
        return "exec " + root.prefix() + "/usr/bin/env -i " + ENVIRONMENT + " " + loader();
    }

    private String loader() {
        return "/bin/sh -c " + Quoting.word(LOADER) + " trueup " + marker;
    }

    private static Envelope wrap(String runner, Map<String, String> settings, String input, Script script) {
        String marker = newMarker();
        Map<String, String> forRunner = new TreeMap<>(settings);
        forRunner.putAll(Map.of("marker", marker, "loader", LOADER, "name", plainName(script)));
        Map<String, String> variables = new TreeMap<>(script.variables());
        script.secrets().forEach((name, secret) -> variables.put(name, secret.reveal()));
        String preamble = "unset trueup_word trueup_size trueup_text; set --; set -eu; " + input;
        return new Envelope(
                marker,
                parcel(marker, Quoting.assignments(forRunner) + runner)
                        + parcel(marker, preamble + Quoting.assignments(variables) + script.body()));
    }

    private static String parcel(String marker, String text) {
        String sealed = text + "\n\n#" + marker + ":whole";
        return marker + " " + sealed.getBytes(StandardCharsets.UTF_8).length + "\n" + sealed;
    }

    private static String plainName(Script script) {
        return script.name().replaceAll("[^A-Za-z0-9_-]", "-");
    }

    /** Never zero, which means "no limit" to both timeout(1) and systemd. */
    private static String seconds(Duration deadline) {
        return BigDecimal.valueOf(Math.max(1, deadline.toMillis()), 3).toPlainString();
    }

    private static String newMarker() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    private static String resource(String name) {
        return Resources.text(Envelope.class, name + ".sh");
    }

    /** The parcels hold secrets. */
    @Override
    public String toString() {
        return marker;
    }
}
