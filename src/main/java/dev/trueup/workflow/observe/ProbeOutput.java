package dev.trueup.workflow.observe;

import dev.trueup.engine.Failure;
import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProcessFact;
import dev.trueup.facts.ProgramFact;
import dev.trueup.facts.SystemFacts;
import dev.trueup.facts.UnitFact;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns the lines of probe.sh into facts. */
final class ProbeOutput {
    /** The kernel reports starts in USER_HZ, which is 100 on every supported architecture. */
    private static final long MILLIS_PER_TICK = 10;

    /** Covers the rounding of both the start and the uptime. */
    private static final Duration ROUNDING = Duration.ofMillis(20);

    private final Map<String, Map<String, List<String>>> byKind = new HashMap<>();

    ProbeOutput(String output) {
        for (String line : output.split("\n", -1)) {
            String[] fields = line.split("\t", 3);
            if (fields.length == 3) {
                byKind.computeIfAbsent(fields[0], _ -> new HashMap<>())
                        .computeIfAbsent(fields[1], _ -> new ArrayList<>())
                        .add(fields[2]);
            }
        }
    }

    /** The two instants are the operator's, just before and after the probe. */
    HostFacts toFacts(String address, Instant asked, Instant answered) {
        if (system("systemd").isEmpty()) {
            throw new Failure("systemd is not running there, and trueup needs it");
        }
        String[] clock = system("clock").split(" ", -1);
        Instant now = instant(clock[1]);
        Instant boot =
                now.minusMillis(new BigDecimal(clock[0]).movePointRight(3).longValue());

        Map<String, ProcessFact> staticPods = new HashMap<>();
        for (String key : kind("process").keySet()) {
            if (key.startsWith("pod ")) {
                process(key, boot).ifPresent(process -> staticPods.put(key.substring("pod ".length()), process));
            }
        }
        return new HostFacts(
                address,
                systemFacts(now, new SystemFacts.Bounds(Duration.between(answered, now), Duration.between(asked, now))),
                each("stat", this::file),
                each("unit", (name, fields) -> unit(name, fields, boot)),
                each("program", (_, fields) -> program(fields)),
                staticPods,
                kind("reading"));
    }

    private SystemFacts systemFacts(Instant now, SystemFacts.Bounds clockAhead) {
        String[] uname = system("uname").split(" ", -1);
        String machine = uname[uname.length - 1];
        return new SystemFacts(
                uname[0],
                system("machine-id"),
                system("PRETTY_NAME"),
                List.of((system("ID") + " " + system("ID_LIKE")).strip().split(" +", -1)),
                Map.of("x86_64", "amd64", "aarch64", "arm64").getOrDefault(machine, machine),
                now,
                clockAhead,
                Integer.parseInt(system("cpus")),
                Long.parseLong(system("memory-kib")) / 1024,
                Long.parseLong(system("disk-kib")) / 1024,
                system("cgroup2").isEmpty() ? 1 : 2,
                !system("container").isEmpty(),
                !system("read-only-usr").isEmpty(),
                values("system", "interface"),
                values("system", "port").stream()
                        .map(hex -> Integer.parseInt(hex, 16))
                        .collect(Collectors.toSet()));
    }

    private FileFact file(String path, String[] fields) {
        String text = values("text", path).stream().map(line -> line + "\n").collect(Collectors.joining());
        return new FileFact(instant(fields[0]), Long.parseLong(fields[1]), text);
    }

    private UnitFact unit(String name, String[] fields, Instant boot) {
        return new UnitFact(fields[0], fields.length > 1 ? fields[1] : "", process("unit " + name, boot));
    }

    private static ProgramFact program(String[] fields) {
        return new ProgramFact(fields[0], Optional.of(fields[1]).filter(version -> !version.isEmpty()));
    }

    /** Empty also for a process that ended while it was being looked at. */
    private Optional<ProcessFact> process(String key, Instant boot) {
        List<String> arguments = values("arguments", key).stream()
                .limit(1)
                .flatMap(line -> Pattern.compile("\037").splitAsStream(line))
                .filter(argument -> !argument.isEmpty())
                .toList();
        return values("process", key).stream()
                .findFirst()
                .filter(_ -> !arguments.isEmpty())
                .map(line -> line.split(" ", 3))
                .map(fields -> new ProcessFact(
                        Integer.parseInt(fields[0]),
                        boot.plusMillis(Long.parseLong(fields[1]) * MILLIS_PER_TICK)
                                .plus(ROUNDING),
                        fields[2],
                        arguments,
                        environment(key)));
    }

    private Map<String, String> environment(String key) {
        Map<String, String> variables = new HashMap<>();
        values("environment", key).stream()
                .map(line -> line.split("=", 2))
                .forEach(pair -> variables.putIfAbsent(pair[0], pair[1]));
        return variables;
    }

    private <T> Map<String, T> each(String kind, BiFunction<String, String[], T> parse) {
        Map<String, T> parsed = new HashMap<>();
        kind(kind)
                .forEach((key, lines) ->
                        parsed.put(key, parse.apply(key, lines.getFirst().split(" ", -1))));
        return parsed;
    }

    private static Instant instant(String epochSeconds) {
        return Instant.ofEpochMilli(
                new BigDecimal(epochSeconds).movePointRight(3).longValue());
    }

    private String system(String key) {
        return values("system", key).stream().findFirst().orElse("");
    }

    private List<String> values(String kind, String key) {
        return kind(kind).getOrDefault(key, List.of());
    }

    private Map<String, List<String>> kind(String kind) {
        return byKind.getOrDefault(kind, Map.of());
    }
}
