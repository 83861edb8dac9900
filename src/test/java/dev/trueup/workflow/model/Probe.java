package dev.trueup.workflow.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Prints what probe.sh and the parts' own probes would. */
final class Probe {
    private static final Pattern SHOWN_VARIABLE = Pattern.compile("(?i)path|https?_proxy|no_proxy|trueup_proxy");

    private final Run run;
    private final Machine host;
    private final StringBuilder output = new StringBuilder();

    private Probe(Run run) {
        this.run = run;
        this.host = run.host();
    }

    static String answer(Run run) {
        Probe probe = new Probe(run);
        probe.system();
        probe.files();
        probe.processes();
        probe.health();
        probe.network();
        probe.keys();
        return probe.output.toString();
    }

    private void system() {
        Instant now = run.world().now();
        Map.of(
                        "ID",
                        "debian",
                        "uname",
                        "host x86_64",
                        "machine-id",
                        host.address,
                        "cpus",
                        "4",
                        "memory-kib",
                        "8000000",
                        "disk-kib",
                        "50000000",
                        "cgroup2",
                        "yes",
                        "systemd",
                        "yes",
                        "interface",
                        "eth0 " + host.address + "/24")
                .forEach((key, value) -> say("system", key, value));
        say("system", "clock", Duration.between(World.BOOT, now).toSeconds() + " " + now.getEpochSecond());
    }

    private void files() {
        matches("paths").forEach(path -> {
            Machine.File file = host.files.get(path);
            say(
                    "stat",
                    path,
                    file.modified().getEpochSecond() + " " + file.text().length());
        });
        matches("contents")
                .forEach(path -> host.files.get(path).text().lines().forEach(line -> say("text", path, line)));
        for (String line : run.lines("programs")) {
            String name = line.split(" ", 2)[0];
            host.findProgram(name)
                    .ifPresent(path ->
                            say("program", name, path + " " + host.text(path).orElseThrow()));
        }
        host.text(World.TRUST_BUNDLE).orElseThrow().lines().forEach(name -> report("trusted", name));
    }

    private Stream<String> matches(String variable) {
        return run.lines(variable).stream().flatMap(this::expand).distinct();
    }

    private Stream<String> expand(String glob) {
        if (!glob.contains("*")) {
            return Stream.of(glob).filter(host::has);
        }
        Pattern pattern = Pattern.compile(Pattern.quote(glob).replace("*", "\\E[^/]*\\Q"));
        return host.startingWith(glob.substring(0, glob.indexOf('*'))).stream().filter(pattern.asMatchPredicate());
    }

    private void processes() {
        for (String unit : run.lines("units")) {
            String boot = host.enabled.contains(unit) ? "enabled" : "disabled";
            say(
                    "unit",
                    unit,
                    (host.units.containsKey(unit) ? "active " : "inactive ")
                            + (host.has(Systemd.unitFile(unit)) ? boot : ""));
            // trueup's own units have ended by the time that they are active.
            host.unit(unit)
                    .filter(_ -> !unit.startsWith("trueup-"))
                    .ifPresent(process -> process("unit " + unit, process));
        }
        host.staticPods.forEach((name, process) -> process("pod " + name, process));
    }

    private void process(String key, Running process) {
        long ticks = Duration.between(World.BOOT, process.started()).toSeconds() * 100;
        String program = process.arguments().getFirst();
        boolean replaced =
                !host.text(program).equals(Optional.ofNullable(process.loaded().get(program)));
        say("process", key, ticks + " " + ticks + " " + program + (replaced ? " (deleted)" : ""));
        say("arguments", key, String.join("\037", process.arguments()));
        process.environment().forEach((name, value) -> {
            if (SHOWN_VARIABLE.matcher(name).matches()) {
                say("environment", key, name + "=" + value);
            }
        });
    }

    private void health() {
        host.staticPods.keySet().stream()
                .filter(name -> StaticPods.isHealthy(host, name))
                .forEach(name -> report("healthy", name));
        host.unit("kubelet").ifPresent(_ -> report("healthy", "kubelet"));
        host.unit("containerd").ifPresent(_ -> {
            report("cri-loaded", "yes");
            report("pause-present", "yes");
            host.unit("kubelet").ifPresent(_ -> report("containers-running", "yes"));
        });
        Controllers.proxyOn(run.world(), host).ifPresent(_ -> {
            report("healthy", "kube-proxy");
            report("proxy-process", "yes");
        });
    }

    private void network() {
        host.unit("trueup-host")
                .ifPresent(unit -> report(
                        "endpoint-address", unit.environment().get("HOSTS_LINE").split(" ", 2)[0]));
        host.unit("trueup-network").ifPresent(unit -> {
            report("pod-rules", unit.environment().get("POD_RANGE"));
            unit.loaded()
                    .get("/etc/trueup/routes")
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .forEach(route -> {
                        report("route", route);
                        report("own-route", route);
                    });
        });
        cacheAddresses(host.enabled).forEach(address -> report("cache-address", address));
        cacheAddresses(host.units.keySet()).forEach(address -> report("loopback-address", address));
        Set<String> leftovers = switch (ofAPart("mode")) {
            case "iptables" -> Set.of("ipvs");
            case "ipvs" -> Set.of("iptables");
            case "disabled" -> host.proxyRules;
            default -> Set.of();
        };
        host.proxyRules.stream().filter(leftovers::contains).forEach(mode -> report("proxy-rules", mode));
    }

    private static Stream<String> cacheAddresses(Set<String> units) {
        return units.stream()
                .filter(unit -> unit.startsWith(Systemd.DNS_ADDRESS))
                .map(unit -> unit.substring(Systemd.DNS_ADDRESS.length()));
    }

    private void keys() {
        Keys.withoutSerials(Keys.known(host)).lines().forEach(line -> report("encryption", line));
        if (!host.has(Keys.FILE) && host.has(Keys.HEALTHY_FILE)) {
            report("encryption-lost", "yes");
        }
    }

    private String ofAPart(String variable) {
        return run.get(run.script().variables().keySet().stream()
                .filter(name -> name.startsWith("part")
                        && name.substring(name.indexOf('_') + 1).equals(variable))
                .findFirst()
                .orElseThrow());
    }

    private void report(String key, String value) {
        say("reading", key, value);
    }

    private void say(String kind, String key, String value) {
        output.append(kind).append('\t').append(key).append('\t').append(value).append('\n');
    }
}
