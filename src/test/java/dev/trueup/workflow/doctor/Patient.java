package dev.trueup.workflow.doctor;

import dev.trueup.engine.Change;
import dev.trueup.engine.Findings;
import dev.trueup.facts.ApiFacts;
import dev.trueup.facts.Fact;
import dev.trueup.facts.Facts;
import dev.trueup.facts.FileFact;
import dev.trueup.facts.HostFacts;
import dev.trueup.facts.NodeFact;
import dev.trueup.facts.PodFact;
import dev.trueup.facts.ProcessFact;
import dev.trueup.facts.SystemFacts;
import dev.trueup.facts.UnitFact;
import dev.trueup.kubeadm.Endpoint;
import dev.trueup.kubeadm.Layout;
import dev.trueup.parts.StaticPod;
import dev.trueup.spec.ClusterSpec;
import dev.trueup.workflow.Seen;
import dev.trueup.workflow.preflight.HostChecks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds an examination of cp1 and w1, which starts out healthy. */
public final class Patient {
    private static final String CP1 = "cp1";

    private final ClusterSpec spec = Seen.spec("");
    private final Map<String, Machine> machines =
            new TreeMap<>(Map.of(CP1, new Machine("192.0.2.1"), "w1", new Machine("192.0.2.2")));
    private final Map<String, Facts.Silence> silent = new HashMap<>();
    final Map<String, NodeFact> nodes = new TreeMap<>();
    final List<PodFact> pods = new ArrayList<>();
    final Findings plan = new Findings();
    Optional<String> apiProblem = Optional.empty();
    Optional<ProbeResult> probe = Optional.empty();

    /** One host's facts, open to change. */
    static final class Machine {
        final Map<String, FileFact> files = new HashMap<>();
        final Map<String, UnitFact> units = new HashMap<>();
        final Map<String, ProcessFact> staticPods = new HashMap<>();
        final List<String> healthy = new ArrayList<>(List.of("kubelet"));
        String vitals = "";
        Instant now = Seen.NOW;
        private final String address;

        Machine(String address) {
            this.address = address;
            UnitCheck.UNITS.forEach(unit -> run(unit, Map.of()));
            file(Layout.KUBELET_CONF, "clusters: [{cluster: {server: 'https://api.demo.trueup.internal:6443'}}]");
        }

        void file(String path, String text) {
            files.put(path, new FileFact(Seen.NOW, text.length(), text));
        }

        void run(String unit, Map<String, String> environment) {
            units.put(unit, new UnitFact("active", "enabled", Optional.of(process(unit, environment))));
        }

        void stop(String unit, String state) {
            units.put(unit, new UnitFact(state, "enabled", Optional.empty()));
        }

        HostFacts facts() {
            Duration ahead = Duration.between(Seen.NOW, now);
            SystemFacts system = new SystemFacts(
                    "host",
                    address,
                    "Debian",
                    List.of("debian"),
                    "amd64",
                    now,
                    new SystemFacts.Bounds(ahead, ahead),
                    4,
                    8000,
                    50_000,
                    2,
                    false,
                    false,
                    List.of(),
                    Set.of(Layout.API_PORT, Layout.KUBELET_PORT));
            return new HostFacts(address, system, files, units, Map.of(), staticPods, Map.of("healthy", healthy));
        }
    }

    Patient() {
        for (StaticPod pod : StaticPod.ALL) {
            host(CP1).staticPods.put(pod.name(), process(pod.name(), Map.of()));
            host(CP1).healthy.add(pod.name());
            host(CP1).file(Layout.manifest(pod.name()), "spec: {}");
        }
        machines.keySet().forEach(name -> node(name, "True"));
    }

    /** A report on a cluster whose API server has this manifest, and whose control plane has logged these lines. */
    public static Report report(String manifest, List<String> log, Change.Builder change) {
        Patient patient = new Patient();
        patient.host(CP1).file(Layout.manifest("kube-apiserver"), manifest);
        patient.host(CP1).file("/etc/containerd/config.toml", "planted in a file");
        patient.host("w1").run("kubelet", Map.of("HTTPS_PROXY", "http://me:planted@proxy.test"));
        patient.plan.change(change);
        return new Report(
                patient.examination(),
                Map.of(CP1, log.stream().map(Logs::withoutSecrets).toList()));
    }

    static ProcessFact process(String name, Map<String, String> environment) {
        return new ProcessFact(7, Seen.NOW, "/bin/" + name, List.of(name), environment);
    }

    Machine host(String name) {
        return Objects.requireNonNull(machines.get(name));
    }

    void silence(String name) {
        machines.remove(name);
        silent.put(name, new Facts.Silence("no route", true));
    }

    void node(String name, String ready, String... ills) {
        List<NodeFact.Condition> conditions = Stream.concat(
                        Stream.of(new NodeFact.Condition("Ready", ready, "Reason", "the kubelet's word")),
                        Stream.of(ills).map(type -> new NodeFact.Condition(type, "True", "Reason", "too little")))
                .toList();
        nodes.put(name, new NodeFact(name, "", "", List.of(), List.of(), conditions, Map.of(), Map.of(), List.of()));
    }

    void unreadyPod(String app, String node, String state) {
        pods.add(new PodFact(app + "-x", app, node, Seen.NOW, false, false, state));
    }

    /** Quotes are stood in for by the names of their script and host. */
    List<Diagnosis.Fault> faults() {
        return Checks.run(examination()).faults(quote -> List.of(quote.script().name() + " on " + quote.host()));
    }

    /** Each fault as "check target", followed by its consequences. */
    List<String> outline() {
        return faults().stream()
                .map(fault -> Stream.concat(Stream.of(fault.cause()), fault.consequences().stream())
                        .map(finding -> finding.check() + " " + finding.target())
                        .collect(Collectors.joining(" > ")))
                .toList();
    }

    private Examination examination() {
        Map<String, HostFacts> hosts = new HashMap<>();
        Map<String, Vitals> vitals = new HashMap<>();
        machines.forEach((name, machine) -> {
            hosts.put(name, machine.facts());
            vitals.put(name, Vitals.parse(machine.vitals));
        });
        Fact<ApiFacts> api = apiProblem.isPresent()
                ? new Fact.Unknown<>(apiProblem.get())
                : new Fact.Known<>(new ApiFacts(Map.of(), nodes, pods, List.of()));
        Facts facts = new Facts(hosts, silent, api, Map.of(), Endpoint.stable(spec), "cp1");
        return new Examination(spec, facts, plan.toPlan(Map.of()), vitals, probe);
    }

    /** Adds what the plan's own checks of the hosts say. */
    void checkHosts() {
        HostChecks.run(spec, examination().members(), plan);
    }
}
