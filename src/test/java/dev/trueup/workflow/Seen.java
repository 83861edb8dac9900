package dev.trueup.workflow;

import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.ProcessFact;
import dev.trueup.facts.ProgramFact;
import dev.trueup.facts.SystemFacts;
import dev.trueup.facts.UnitFact;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.spec.Specs;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Builds the facts of a host for tests of planning. It starts as a bare Debian machine. */
public final class Seen {
    public static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private final String address;
    private final Map<String, FileFact> files = new HashMap<>();
    private final Map<String, ProgramFact> programs = new HashMap<>();
    private final Map<String, UnitFact> units = new HashMap<>();
    private final Map<String, List<String>> readings = new HashMap<>();
    private final Map<String, ProcessFact> staticPods = new HashMap<>();
    private String os = "debian";
    private String arch = "amd64";
    private int cgroupVersion = 2;
    private boolean container;

    public Seen(String address) {
        this.address = address;
        Stream.of("iptables", "ip", "curl", "modprobe", "mount", "tar", "gzip", "apt-get")
                .forEach(name -> program("/usr/bin/" + name, ""));
    }

    /** cp1 and w1, with more lines of the file. */
    public static ClusterSpec spec(String more) {
        return Specs.parse("""
                name: demo
                hosts:
                  - {name: cp1, address: 192.0.2.1, roles: [control-plane]}
                  - {name: w1, address: 192.0.2.2, roles: [worker]}
                """ + (more.contains("kubernetes: 1") ? "" : "kubernetes: 1.33.4\n") + more);
    }

    public Seen system(String osId, String architecture, int cgroups, boolean sharedKernel) {
        os = osId;
        arch = architecture;
        cgroupVersion = cgroups;
        container = sharedKernel;
        return this;
    }

    public Seen file(String path, String text) {
        files.put(path, new FileFact(NOW.minusSeconds(600), text.length(), text));
        return this;
    }

    public Seen program(String path, String version) {
        programs.put(
                path.substring(path.lastIndexOf('/') + 1),
                new ProgramFact(path, Optional.of(version).filter(text -> !text.isEmpty())));
        return this;
    }

    public Seen without(String... names) {
        Stream.of(names).forEach(programs::remove);
        return this;
    }

    public Seen running(String unit, String executable) {
        ProcessFact process = new ProcessFact(7, NOW.minusSeconds(60), executable, List.of(executable), Map.of());
        units.put(unit, new UnitFact("active", "enabled", Optional.of(process)));
        return this;
    }

    public Seen staticPod(String name, String flag) {
        staticPods.put(name, new ProcessFact(8, NOW.minusSeconds(60), name, List.of(name, flag), Map.of()));
        return this;
    }

    public Seen reading(String key, String... values) {
        readings.put(key, List.of(values));
        return this;
    }

    public HostFacts facts() {
        SystemFacts system = new SystemFacts(
                "host",
                "id-" + address,
                os,
                List.of(os),
                arch,
                NOW,
                new SystemFacts.Bounds(Duration.ZERO, Duration.ZERO),
                4,
                8000,
                50_000,
                cgroupVersion,
                container,
                os.equals("flatcar"),
                List.of("eth0 " + address + "/24"),
                Set.of());
        return new HostFacts(address, system, files, units, programs, staticPods, readings);
    }
}
